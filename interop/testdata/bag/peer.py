"""rosbags as a peer.

    peer.py read BAG     prints a JSON line for each message
    peer.py hash BAG     prints one for each topic, with the hash of its definition
    peer.py write DIR    writes a bag of each kind there, and prints their messages
"""

import json
import sys
from pathlib import Path

import numpy
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore


def plain(value):
    if isinstance(value, numpy.ndarray):
        return value.tolist()
    return {name: part for name, part in vars(value).items() if name.islower() and name != "__msgtype__"}


def show(bag, topic, log_time, message):
    line = {"bag": bag, "topic": topic, "log_time": log_time, "message": message}
    print(json.dumps(line, default=plain))


def read(path):
    with AnyReader([Path(path)]) as reader:
        for connection, log_time, data in reader.messages():
            show("", connection.topic, log_time, reader.deserialize(data, connection.msgtype))


def hashes(path):
    with AnyReader([Path(path)]) as reader:
        for connection in sorted(reader.connections, key=lambda c: c.topic):
            show("", connection.topic, 0, reader.typestore.hash_rihs01(connection.msgtype))


def blank(store, description):
    """Returns a value of a field's type, in which no number is 0 and no sequence empty."""
    kind, detail = description
    if detail == "rmw_dds_common/msg/Gid":  # middlewares fill 16 bytes, whatever its length
        data = blank(store, store.fielddefs[detail][1][0][1])
        data[16:] = 0
        return store.types[detail](data)
    if kind.name == "NAME":
        return store.types[detail](*(blank(store, field) for _, field in store.fielddefs[detail][1]))
    if kind.name == "BASE":
        name = detail[0]
        return {"string": "text", "bool": True, "float32": 0.5, "float64": 0.25}.get(name, 3)
    element, length = detail
    items = [blank(store, element)] * (length or 1)
    if element[0].name == "NAME" or element[1][0] == "string":
        return items
    return numpy.array(items, dtype={"byte": "uint8", "char": "uint8"}.get(element[1][0], element[1][0]))


def write_bag(path, release, names, storage, compression):
    store = get_typestore(Stores["ROS2_" + release.upper()])
    name_kind = store.fielddefs["std_msgs/msg/Header"][1][0][1][0]
    writer = Writer(path, version=9, storage_plugin=storage)
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for i, name in enumerate(names or sorted(store.fielddefs)):
            connection = writer.add_connection("/" + name, name, typestore=store)
            message = blank(store, (name_kind, name))
            log_time = 1_700_000_000_000_000_001 + i
            writer.write(connection, log_time, store.serialize_cdr(message, name))
            show(path.name, connection.topic, log_time, message)


def write(folder):
    few = ["sensor_msgs/msg/Imu", "sensor_msgs/msg/PointCloud2", "tf2_msgs/msg/TFMessage"]
    for storage in StoragePlugin:
        for compression in CompressionMode:
            if (storage, compression) != (StoragePlugin.SQLITE3, CompressionMode.STORAGE):
                mode = None if compression == CompressionMode.NONE else compression
                write_bag(Path(folder, f"{storage.name}_{compression.name}"), "jazzy", few, storage, mode)
    for release in ["jazzy", "humble", "galactic"]:
        write_bag(Path(folder, release), release, None, StoragePlugin.SQLITE3, None)


{"read": read, "hash": hashes, "write": write}[sys.argv[1]](sys.argv[2])
