"""One job with rosbags. Arguments: the job, and the recording.

The jobs scan, decode and json are timed. zstd, none and sqlite rewrite the recording in
that form, into a folder of that name beside it.
"""

import json
import sys
import time
from pathlib import Path

import numpy
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

job, path = sys.argv[1:]
messages = total = 0
with AnyReader([Path(path)]) as reader:
    store = reader.typestore
    members = {store.types[key]: [name for name, _ in fields] for key, (_, fields) in store.fielddefs.items()}

    def plain(value):
        if isinstance(value, numpy.ndarray):
            return value.tolist()
        return {name: getattr(value, name) for name in members[type(value)]}

    encode = json.JSONEncoder(default=plain, separators=(",", ":"), check_circular=False).encode
    stamps = {"/tf": lambda m: m.transforms[0].header.stamp, "/rosout": lambda m: m.stamp}
    stamps |= dict.fromkeys(["/imu", "/scan", "/points"], lambda m: m.header.stamp)

    start, start_cpu = time.perf_counter(), time.process_time()
    if job == "scan":
        for _, _, data in reader.messages():
            messages += 1
            total += len(data)
    elif job == "decode":
        for connection, _, data in reader.messages():
            messages += 1
            total += stamps[connection.topic](store.deserialize_cdr(data, connection.msgtype)).nanosec
    elif job == "json":
        for connection, log_time, data in reader.messages():
            messages += 1
            encode({"topic": connection.topic, "log_time": log_time, "message": store.deserialize_cdr(data, connection.msgtype)})
    else:
        writer = Writer(Path(path).with_name(job), version=9, storage_plugin=StoragePlugin.SQLITE3 if job == "sqlite" else StoragePlugin.MCAP)
        if job == "zstd":
            writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        with writer:
            copies = {c.id: writer.add_connection(c.topic, c.msgtype, typestore=store) for c in reader.connections}
            for connection, log_time, data in reader.messages():
                writer.write(copies[connection.id], log_time, data)
    cpu, wall = time.process_time() - start_cpu, time.perf_counter() - start
print(json.dumps({"cpu": cpu, "wall": wall, "messages": messages, "sum": total}))
