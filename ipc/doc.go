// Package ipc shares typed values and calls between processes on one Linux host,
// in the formats of Robot-IPC, so that the other side may be Go, C, C++ or Python.
//
// A [Variable] is a named value in shared memory, of which the newest write wins.
// [Serve] and [Caller] are the two ends of a named function on a pair of FIFOs.
// Values are packed C structs unless [Native], [CDR] or [WithCodec] says otherwise.
//
// On other systems, whatever takes a name returns [errors.ErrUnsupported].
package ipc
