package ipc

// flags is the word that all processes change atomically to take and give up a
// variable's buffers. It has 16 nibbles:
//
//	0-3   the state of each buffer: idle, a number of readers, or writing
//	4-14  the seats
//	15    the index of the current buffer
//
// Robot-IPC only needs nibbles 4 to 14 never to look idle, and leaves them at 15. Go
// uses them as seats: the swap that takes a buffer also notes that buffer in a seat,
// whose owner is known. So wherever a process is killed, exactly what it held can be
// given back, and a hold without a seat is known to be a C peer's.
type flags uint64

const (
	buffers = 4
	seats   = 11

	firstFlags flags = 0x0FFFFFFFFFFF0000
)

// The states of a buffer.
const (
	idle       = 0
	maxReaders = 14
	writing    = 15
)

// The values of a seat. The low two bits of one that is not vacant are its buffer.
const (
	vacant    = 15
	holding   = 8
	overtaken = 4 // holding for a write, and another was published meanwhile
)

// hold is a buffer that this process has taken, and the seat that says so.
type hold struct{ seat, buffer uint }

func (f flags) nibble(i uint) uint { return uint(f >> (4 * i & 63) & 15) }

func (f flags) with(i, value uint) flags {
	shift := 4 * i & 63
	return f&^(15<<shift) | flags(value)<<shift
}

func (f flags) current() uint            { return uint(f >> 60) }
func (f flags) state(buffer uint) uint   { return f.nibble(buffer) }
func (f flags) seat(seat uint) uint      { return f.nibble(buffers + seat) }
func (f flags) withSeat(s, v uint) flags { return f.with(buffers+s, v) }

// held returns the buffer that a seat holds.
func (f flags) held(seat uint) (buffer uint, ok bool) {
	value := f.seat(seat)
	return value % buffers, value >= overtaken && value < holding+buffers
}

// readable returns the current buffer, if it has room for another reader.
func (f flags) readable() (buffer uint, ok bool) {
	buffer = f.current()
	return buffer, buffer < buffers && f.state(buffer) < maxReaders
}

// writable returns the lowest idle buffer that is not the current one.
func (f flags) writable() (buffer uint, ok bool) {
	for buffer = range buffers {
		if f.state(buffer) == idle && buffer != f.current() {
			return buffer, true
		}
	}
	return 0, false
}

// atRest reports whether nobody holds a buffer.
func (f flags) atRest() bool { return f&^((buffers-1)<<60) == firstFlags }

// hasSpare reports whether a write could start.
func (f flags) hasSpare() bool {
	taken := f | 1<<(4*f.current()&63)
	return (taken-0x1111)&^taken&0x8888 != 0 // some nibble is zero
}

// delta is what taking h adds to flags in which its seat is vacant, when the
// buffer's state rises by step.
func (h hold) delta(step uint) flags {
	return flags(step)<<(4*h.buffer&63) - flags(vacant-holding-h.buffer)<<(4*(buffers+h.seat)&63)
}

// vacated returns f without whatever a seat holds.
func (f flags) vacated(seat uint) flags {
	if buffer, ok := f.held(seat); ok {
		if state := f.state(buffer); state == writing {
			f = f.with(buffer, idle)
		} else if state != idle {
			f = f.with(buffer, state-1)
		}
	}
	return f.withSeat(seat, vacant)
}

// published returns f with the buffer of h current. Flags recur, so a stalled writer
// could swap them over a newer value unawares; marking its seat makes that swap fail.
func (f flags) published(h hold) flags {
	f = f.with(h.buffer, idle).withSeat(h.seat, vacant).with(15, h.buffer)
	if f&firstFlags == firstFlags {
		return f
	}
	for seat := range uint(seats) {
		if buffer, ok := f.held(seat); ok && f.state(buffer) == writing {
			f = f.withSeat(seat, overtaken+buffer)
		}
	}
	return f
}

// foreign returns the part of the buffers' states that no seat accounts for.
func (f flags) foreign() flags {
	for seat := range uint(seats) {
		f = f.vacated(seat)
	}
	return f & (1<<(4*buffers) - 1)
}
