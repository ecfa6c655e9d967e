package alloc

import (
	"reflect"
	"sync"
	"sync/atomic"
)

// A slice or string that ZeroCopy left pointing into a packet looks like any other, and no
// address tells it apart once a program has cut it up. So the ledger goes by types: once a
// field has borrowed from a packet, no decode reads or writes what such a field holds.

// Place is where a string, a slice or a pointer stands among Go types.
type Place struct {
	Root  reflect.Type // what is decoded
	Owner reflect.Type // the struct that declares the field, or nil
	Field reflect.Type // the field's type
	Leaf  reflect.Type // the string's, the slice's or the pointer's own
}

// covers reports whether memory borrowed at p may turn up at other: elsewhere in one value,
// in the same struct within another type, or in a field that is decoded alone.
func (p Place) covers(other Place) bool {
	near := p.Root == other.Root || p.Owner != nil && p.Owner == other.Owner || other.Root == p.Field || other.Root == p.Leaf
	if kind := other.Leaf.Kind(); p.Leaf.Kind() == reflect.Slice && (kind == reflect.Slice || kind == reflect.Pointer) {
		return near && liesWithin(other.Leaf.Elem(), p.Leaf.Elem())
	}
	return near && p.Leaf.Kind() == other.Leaf.Kind()
}

// liesWithin reports whether a program can take the address of a part within a slice of elem.
func liesWithin(part, elem reflect.Type) bool {
	switch {
	case part == elem, part.Kind() == reflect.Array && part.Elem() == elem: // a slice converts to a pointer to an array
		return true
	case elem.Kind() == reflect.Array:
		return liesWithin(part, elem.Elem())
	case elem.Kind() == reflect.Struct:
		for field := range elem.Fields() {
			if liesWithin(part, field.Type) {
				return true
			}
		}
	}
	return false
}

// Ledger knows which places may hold a packet. It is safe for concurrent use, and the zero
// Ledger is empty.
type Ledger struct {
	mu        sync.Mutex
	accounts  map[Place]*Account
	borrowers []Place
}

// Account is a Ledger's record of one Place.
type Account struct {
	foreign  atomic.Bool
	borrowed atomic.Bool
	place    Place
	ledger   *Ledger
}

// Account returns the record of p.
func (l *Ledger) Account(p Place) *Account {
	l.mu.Lock()
	defer l.mu.Unlock()
	if a := l.accounts[p]; a != nil {
		return a
	}
	a := &Account{place: p, ledger: l}
	for _, borrower := range l.borrowers {
		if borrower.covers(p) {
			a.foreign.Store(true)
		}
	}
	if l.accounts == nil {
		l.accounts = map[Place]*Account{}
	}
	l.accounts[p] = a
	return a
}

// MayHoldPacket reports whether what the place holds must be left alone.
func (a *Account) MayHoldPacket() bool { return a.foreign.Load() }

// Borrow must be called before the place is made to point into a packet.
func (a *Account) Borrow() {
	if !a.borrowed.Load() {
		a.ledger.record(a)
	}
}

func (l *Ledger) record(borrower *Account) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.borrowers = append(l.borrowers, borrower.place)
	for place, a := range l.accounts {
		if borrower.place.covers(place) {
			a.foreign.Store(true)
		}
	}
	borrower.borrowed.Store(true)
}
