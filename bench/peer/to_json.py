"""Payload to JSON with rosbags. Arguments: the type's name and its .msg text."""

import json
import sys
import time

import numpy
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

name, schema = sys.argv[1:]
store = get_typestore(Stores.EMPTY)
store.register(get_types_from_msg(schema, name))
members = {
    store.types[key]: [field for field, _ in fields]
    for key, (_, fields) in store.fielddefs.items()
}


def plain(value):
    if isinstance(value, numpy.ndarray):
        return value.tolist()
    return {field: getattr(value, field) for field in members[type(value)]}


encode = json.JSONEncoder(default=plain, separators=(",", ":"), check_circular=False).encode

payloads = [bytes.fromhex(input()) for _ in range(int(input()))]
for payload in payloads:
    print(encode(store.deserialize_cdr(payload, name)), flush=True)
for line in sys.stdin:
    rotation = [payloads[i % len(payloads)] for i in range(int(line.split()[1]))]
    start = time.perf_counter_ns()
    for payload in rotation:
        encode(store.deserialize_cdr(payload, name))
    print(time.perf_counter_ns() - start, flush=True)
