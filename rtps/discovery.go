package rtps

import "net/netip"

// Participant is what a participant announces of itself (SPDP).
type Participant struct {
	GUID               GUID        `rtps:"0x0050"`
	ProtocolVersion    *[2]byte    `rtps:"0x0015"`
	Vendor             *[2]byte    `rtps:"0x0016"` // {1, 15} is Fast DDS, and {1, 16} Cyclone DDS
	Domain             *uint32     `rtps:"0x000f"`
	BuiltinEndpoints   *uint32     `rtps:"0x0058"`
	Lease              *Duration   `rtps:"0x0002"`
	Unicast            []Locator   `rtps:"0x0031,repeated"`
	Multicast          []Locator   `rtps:"0x0048,repeated"`
	DiscoveryUnicast   []Locator   `rtps:"0x0032,repeated"`
	DiscoveryMulticast []Locator   `rtps:"0x0033,repeated"`
	Name               *string     `rtps:"0x0062"`
	UserData           *[]byte     `rtps:"0x002c"`
	Others             []Parameter `rtps:"others"`
}

// Endpoint is what a participant announces of a reader or a writer (SEDP). A policy that is
// absent has its default.
type Endpoint struct {
	GUID            GUID         `rtps:"0x005a"`
	Topic           string       `rtps:"0x0005"`
	Type            string       `rtps:"0x0007"`
	Reliability     *Reliability `rtps:"0x001a"`
	Durability      *uint32      `rtps:"0x001d"` // 0 is volatile, 1 transient-local, 2 transient, 3 persistent
	Partitions      *[]string    `rtps:"0x0029"`
	UserData        *[]byte      `rtps:"0x002c"`
	Unicast         []Locator    `rtps:"0x002f,repeated"`
	Multicast       []Locator    `rtps:"0x0030,repeated"`
	Representations *[]int16     `rtps:"0x0073"` // 0 is XCDR1, and 2 XCDR2
	TypeInformation Raw          `rtps:"0x0075"` // for xtypes.ParseTypeInformation, if little-endian
	Others          []Parameter  `rtps:"others"`
}

// InlineQoS is what a DATA submessage says of its sample.
type InlineQoS struct {
	KeyHash *[16]byte   `rtps:"0x0070"`
	Status  *[4]byte    `rtps:"0x0071"` // the last byte has the bits [Disposed] and [Unregistered]
	Others  []Parameter `rtps:"others"`
}

// The bits of [InlineQoS.Status].
const (
	Disposed     = 1
	Unregistered = 2
)

// GUID identifies a participant, by its first 12 bytes, and an entity in it.
type GUID [16]byte

// Duration is a span of seconds and of 2^-32 seconds. The greatest is infinite.
type Duration struct {
	Seconds  int32
	Fraction uint32
}

// Reliability is the policy of that name.
type Reliability struct {
	Kind        uint32 // 1 is best-effort, and 2 reliable
	MaxBlocking Duration
}

// Locator is an address at which an entity receives.
type Locator struct {
	Kind    int32 // 1 is UDPv4, and 2 UDPv6
	Port    uint32
	Address [16]byte
}

// UDP returns the address of a UDP locator, and false for any other.
func (l Locator) UDP() (netip.AddrPort, bool) {
	const udp4, udp6 = 1, 2
	address := netip.AddrFrom16(l.Address)
	if l.Kind == udp4 {
		address = netip.AddrFrom4([4]byte(l.Address[12:]))
	}
	if l.Kind != udp4 && l.Kind != udp6 || l.Port > 0xffff {
		return netip.AddrPort{}, false
	}
	return netip.AddrPortFrom(address, uint16(l.Port)), true
}
