// Package cyclone publishes and subscribes to tagged structs through Cyclone DDS 0.10. Cyclone
// does discovery and transport; package cdr does the bytes, the keys and the type information.
// It is an example to copy and extend: every endpoint is volatile and keeps all samples.
package cyclone

// #cgo pkg-config: CycloneDDS
// #include <stdlib.h>
// #include "payload.h"
import "C"

import (
	"context"
	"fmt"
	"time"
	"unsafe"
)

// Loopback is a configuration that sends only to this machine, without multicast. Cyclone still
// listens on every address.
const Loopback = `<General><Interfaces><NetworkInterface address="127.0.0.1" multicast="false"/></Interfaces>` +
	`<AllowMulticast>false</AllowMulticast></General>` +
	`<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery>`

// Participant is a process's one presence in a domain.
type Participant struct{ domain, entity C.dds_entity_t }

// Join joins a domain. The configuration is XML or its file's name, as in CYCLONEDDS_URI;
// an empty one multicasts on the network.
func Join(domain uint32, configuration string) (*Participant, error) {
	// Fast DDS finds a sample's instance by the hash that comes with it.
	text := C.CString("<Internal><GenerateKeyhash>true</GenerateKeyhash></Internal>," + configuration)
	defer C.free(unsafe.Pointer(text)) // Cyclone copies it
	p := &Participant{domain: C.dds_create_domain(C.dds_domainid_t(domain), text)}
	if err := check("join", p.domain); err != nil {
		return nil, err
	}
	p.entity = C.dds_create_participant(C.dds_domainid_t(domain), nil, nil)
	if err := check("join", p.entity); err != nil {
		C.dds_delete(p.domain)
		return nil, err
	}
	return p, nil
}

// Close leaves the domain, and ends the participant's topics, readers and writers.
func (p *Participant) Close() error { return check("close", C.dds_delete(p.domain)) }

func check(action string, result C.int32_t) error {
	if result < 0 {
		return fmt.Errorf("cyclone: %s: %s", action, C.GoString(C.dds_strretcode(result)))
	}
	return nil
}

// await calls try until it gives a result other than 0, or the context ends.
func await(ctx context.Context, action string, try func() C.int32_t) error {
	for {
		if result := try(); result != 0 {
			return check(action, result)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("cyclone: %s: %w", action, context.Cause(ctx))
		case <-time.After(2 * time.Millisecond):
		}
	}
}
