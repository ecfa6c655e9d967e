"""Reads a command and a status, applies the one to the other, and writes both back."""

import ctypes
import sys


class Command(ctypes.Structure):
    _pack_ = 1
    _layout_ = "ms"  # what _pack_ implies; Python 3.14 wants it said
    _fields_ = [
        ("motor", ctypes.c_uint8),
        ("speed", ctypes.c_double),
        ("enable", ctypes.c_bool),
        ("steps", ctypes.c_int16),
        ("label", ctypes.c_char * 8),
    ]


class Status(ctypes.Structure):
    _fields_ = [
        ("motor", ctypes.c_uint8),
        ("position", ctypes.c_double),
        ("moving", ctypes.c_bool),
        ("currents", ctypes.c_float * 3),
    ]


request = sys.stdin.buffer.read()
command = Command.from_buffer_copy(request)
status = Status.from_buffer_copy(request, ctypes.sizeof(Command))

status.motor = command.motor
status.position += command.speed * command.steps
status.moving = command.enable
status.currents[:] = [2 * current for current in status.currents]
command.steps = 0
command.label = command.label.capitalize()

sys.stdout.buffer.write(bytes(command) + bytes(status))
