// @mcap/core as a peer.
//
//   peer.cjs read FILE    prints a JSON line for each message and attachment
//   peer.cjs write DIR    writes a file of each kind there, and prints their messages
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { McapIndexedReader, McapStreamReader, McapWriter, TempBuffer } = require("@mcap/core");
const { parse } = require("@foxglove/rosmsg");
const { MessageReader, MessageWriter } = require("@foxglove/rosmsg2-serialization");

const decompressHandlers = { zstd: (data) => zlib.zstdDecompressSync(data) };

function show(bag, topic, log_time, message) {
  const plain = (_, value) =>
    typeof value === "bigint" ? JSON.rawJSON(value) : ArrayBuffer.isView(value) ? Array.from(value) : value;
  console.log(JSON.stringify({ bag, topic, log_time, message }, plain));
}

async function read(file) {
  const bytes = fs.readFileSync(file);
  // The two readers together check every CRC and every index.
  const stream = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  stream.append(bytes);
  let count = 0n;
  for (let record; (record = stream.nextRecord()); ) {
    count += record.type === "Message" ? 1n : 0n;
    if (record.type === "DataEnd") {
      const end = bytes.readBigUInt64LE(bytes.length - 28) - 13n;
      if (record.dataSectionCrc !== zlib.crc32(bytes.subarray(0, Number(end)))) throw new Error("wrong CRC of the data");
    }
  }
  const reader = await McapIndexedReader.Initialize({ readable: new TempBuffer(bytes), decompressHandlers });
  if (!stream.done() || reader.statistics.messageCount !== count) throw new Error("wrong statistics");
  for await (const message of reader.readMessages({ validateCrcs: true })) {
    const channel = reader.channelsById.get(message.channelId);
    const text = Buffer.from(reader.schemasById.get(channel.schemaId).data).toString();
    show("", channel.topic, message.logTime, new MessageReader(parse(text, { ros2: true })).readMessage(message.data));
  }
  for await (const { name, logTime, data } of reader.readAttachments({ validateCrcs: true })) {
    show("", "attachment " + name, logTime, { data });
  }
  for await (const { name, metadata } of reader.readMetadata()) {
    show("", "metadata " + name, 0, Object.fromEntries(metadata));
  }
}

const kinds = {
  indexed: {},
  zstd: { compressChunk: (data) => ({ compression: "zstd", compressedData: zlib.zstdCompressSync(data) }) },
  unchunked: { useChunks: false },
  no_message_index: { useMessageIndex: false },
  no_chunk_index: { useChunkIndex: false },
  no_statistics: { useStatistics: false },
  no_summary: {
    useStatistics: false, useSummaryOffsets: false, useChunkIndex: false, useAttachmentIndex: false,
    useMetadataIndex: false, repeatSchemas: false, repeatChannels: false,
  },
};

async function write(folder) {
  const text = "int32 count\nstring label\n";
  const serializer = new MessageWriter(parse(text, { ros2: true }));
  for (const [kind, options] of Object.entries(kinds)) {
    const writable = new TempBuffer();
    const writer = new McapWriter({ writable, chunkSize: 200, ...options });
    await writer.start({ profile: "ros2", library: "peer" });
    const schemaId = await writer.registerSchema({ name: "peer_msgs/msg/Tally", encoding: "ros2msg", data: Buffer.from(text) });
    const channelId = await writer.registerChannel({ schemaId, topic: "/tally", messageEncoding: "cdr", metadata: new Map() });
    const tally = (count) => [1700000000000000001n + BigInt(count), { count, label: "x".repeat(count) }];
    for (let i = 0; i < 20; i++) {
      const [logTime, message] = tally((i * 7) % 20);
      await writer.addMessage({ channelId, sequence: i, logTime, publishTime: logTime, data: serializer.writeMessage(message) });
      show(kind + ".mcap", "/tally", ...tally(i));
    }
    await writer.addAttachment({ name: "map", mediaType: "text/plain", logTime: 5n, createTime: 0n, data: Uint8Array.of(1, 2) });
    await writer.addMetadata({ name: "robot", metadata: new Map([["serial", "42"]]) });
    await writer.addMetadata({ name: "rosbag2", metadata: new Map() });
    await writer.end();
    fs.writeFileSync(path.join(folder, kind + ".mcap"), writable.get());
  }
}

({ read, write })[process.argv[2]](process.argv[3]);
