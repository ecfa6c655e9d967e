"""A Robot-IPC peer in ctypes, from the documented layout: peer.py COMMAND PATH [NUMBER].

The commands are those of peer.c. Python has no compare-and-swap, so it uses GCC's libatomic.
"""

import contextlib
import ctypes
import mmap
import os
import sys
import time

VERSION = b"9283996"
SEQ_CST = 5
FIELDS = [
    ("id", ctypes.c_uint8),
    ("x", ctypes.c_double),
    ("axes", ctypes.c_int16 * 3),
    ("frame", ctypes.c_char * 8),
]


class PackedSample(ctypes.Structure):
    _pack_ = 1
    _fields_ = FIELDS


class NativeSample(ctypes.Structure):
    _fields_ = FIELDS


class Request(ctypes.Structure):
    _fields_ = [("value", ctypes.c_int32), ("delay_ms", ctypes.c_int32)]


class Header(ctypes.Structure):
    _fields_ = [
        ("created", ctypes.c_uint32),
        ("version", ctypes.c_char * 252),
        ("flags", ctypes.c_uint64),
        ("stamps", ctypes.c_uint64 * 4),
    ]


class Variable:
    def __init__(self, path, kind):
        size = ctypes.sizeof(kind)
        length = ctypes.sizeof(Header) + 4 * size
        creator = not os.path.exists(path)
        fd = os.open(path, os.O_RDWR | (os.O_CREAT | os.O_EXCL if creator else 0), 0o600)
        if creator:
            os.ftruncate(fd, length)
        assert os.fstat(fd).st_size == length, "wrong length"
        memory = mmap.mmap(fd, length)
        self.header = Header.from_buffer(memory)
        self.buffers = (kind * 4).from_buffer(memory, ctypes.sizeof(Header))
        self.kind = kind
        if creator:
            self.header.flags = 0x0FFFFFFFFFFF0000
            self.header.version = VERSION
            self.header.created = 1
        assert self.header.created == 1 and self.header.version == VERSION, "wrong version"
        self.swap = getattr(ctypes.CDLL("libatomic.so.1"), "__atomic_compare_exchange_8")
        self.swap.restype = ctypes.c_bool

    def update(self, change):
        """Replaces the flags with change(flags), and returns the old ones."""
        address = ctypes.byref(self.header, Header.flags.offset)
        old = ctypes.c_uint64(self.header.flags)
        while not self.swap(address, ctypes.byref(old), ctypes.c_uint64(change(old.value)), SEQ_CST, SEQ_CST):
            pass
        return old.value

    def read(self):
        i = self.update(lambda f: f + (1 << 4 * (f >> 60))) >> 60
        value = self.kind.from_buffer_copy(self.buffers[i])
        self.update(lambda f: f - (1 << 4 * i))
        return value

    def write(self, value):
        seconds, nanoseconds = divmod(time.clock_gettime_ns(time.CLOCK_BOOTTIME), 10**9)
        stamp = seconds << 32 | nanoseconds

        def spare(f):
            return next(i for i in range(4) if f >> 4 * i & 15 == 0 and i != f >> 60)

        def publish(f):
            f -= 15 << 4 * i
            return f if self.header.stamps[f >> 60] >= stamp else f % (1 << 60) | i << 60

        i = spare(self.update(lambda f: f | 15 << 4 * spare(f)))
        self.header.stamps[i] = stamp
        self.buffers[i] = value
        self.update(publish)


def swap(path, kind):
    variable = Variable(path, kind)
    s = variable.read()
    print(s.id, f"{s.x:g}", *s.axes, s.frame.decode())
    variable.write(kind(9, -2.5, (-4, 5, -6), b"from_py"))


def fifos(path):
    for name in path + "_req", path + "_res":
        with contextlib.suppress(FileExistsError):
            os.mkfifo(name, 0o600)
        yield os.open(name, os.O_RDWR)


def serve(path):
    requests, replies = fifos(path)
    print("ready", flush=True)
    while True:
        record = os.read(requests, ctypes.sizeof(Request))
        if len(record) == ctypes.sizeof(Request):
            os.write(replies, ctypes.c_int64(2 * Request.from_buffer_copy(record).value))


def call(path, value):
    requests, replies = fifos(path)
    os.write(requests, Request(int(value), 0))
    print(ctypes.c_int64.from_buffer_copy(os.read(replies, 8)).value)


commands = {
    "packed": lambda path: swap(path, PackedSample),
    "native": lambda path: swap(path, NativeSample),
    "serve": serve,
    "call": call,
}
commands[sys.argv[1]](*sys.argv[2:])
