// Package bags has the calls of package bag, apart since go vet takes long over its imports.
package bags

import (
	"net/netip"
	"time"

	"github.com/cdr/cdr/bag"
)

func calls(b *bag.Bag, m bag.Message, w *bag.Writer, host struct{ Addr netip.Addr }) {
	b.Read[netip.Addr]("/topic")        // want `as=text`
	m.Unmarshal(&host)                  // want `as=text`
	w.Write("/topic", time.Now(), host) // want `bag.Writer..Write: struct.Addr`

	b.Read[struct{ N int }]("/topic") // bag.PayloadOptions may give it a width
}
