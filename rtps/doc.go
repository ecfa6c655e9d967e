// Package rtps reads and writes RTPS parameter lists, the form of DDS discovery data and of
// a sample's inline QoS, as tagged structs. It has no transport and parses no RTPS messages.
//
// Each exported field has an rtps tag with its parameter id, all 16 bits of it:
//
//	type Announcement struct {
//		Topic    string           `rtps:"0x0005"`
//		Lease    *rtps.Duration   `rtps:"0x0002"`
//		Locators []rtps.Locator   `rtps:"0x002f,repeated"`
//		Others   []rtps.Parameter `rtps:"others"`
//		Seen     time.Time        `rtps:"-"`
//	}
//
// A value is encoded as package cdr encodes its type in XCDR1, or as it is for [Raw]. A plain
// field is always written, and zero when absent. A pointer is nil when absent. A repeated slice
// has a parameter for each element; any other parameter that comes twice is an error. The field
// tagged others takes the parameters that no field has. Without one they are skipped, unless
// bit 0x4000 of the id says that they must be understood.
//
// [Participant], [Endpoint] and [InlineQoS] declare the common parameters.
//
// Input may be hostile: time and memory are linear in its size. Errors are of type [cdr.Error].
package rtps
