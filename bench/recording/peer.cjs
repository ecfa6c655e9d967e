// One job with @mcap/core and Foxglove's reader. Arguments: scan, decode or json, and the recording.
const fs = require("node:fs");
const zlib = require("node:zlib");
const { McapIndexedReader } = require("@mcap/core");
const { parse } = require("@foxglove/rosmsg");
const { MessageReader } = require("@foxglove/rosmsg2-serialization");

const [job, path] = process.argv.slice(-2);
const file = fs.openSync(path);
const readable = {
  size: async () => BigInt(fs.fstatSync(file).size),
  read: async (offset, size) => {
    const data = Buffer.allocUnsafe(Number(size));
    fs.readSync(file, data, 0, data.length, offset);
    return data;
  },
};
const zstd = (data, size) => zlib.zstdDecompressSync(data, { chunkSize: Number(size) + 64 });
const stampOf = (m) => (m.transforms?.[0].header ?? m.header ?? m).stamp;
// JSON.stringify writes a typed array as an object, and a replacer would slow everything else.
Object.getPrototypeOf(Uint8Array.prototype).toJSON = function () {
  return Array.from(this);
};

(async () => {
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers: { zstd } });
  const channels = [];
  for (const { id, topic, schemaId } of reader.channelsById.values()) {
    const text = Buffer.from(reader.schemasById.get(schemaId).data).toString();
    channels[id] = { topic, decoder: new MessageReader(parse(text, { ros2: true })) };
  }
  let [messages, sum] = [0, 0];
  const [start, startCPU] = [performance.now(), process.cpuUsage()];
  // It is spared the CRCs, which it computes in JavaScript. We check them.
  for await (const { channelId, logTime, data } of reader.readMessages({ validateCrcs: false })) {
    const { topic, decoder } = channels[channelId];
    messages++;
    if (job === "scan") {
      sum += data.length;
    } else if (job === "decode") {
      sum += stampOf(decoder.readMessage(data)).nanosec;
    } else {
      JSON.stringify({ topic, log_time: String(logTime), message: decoder.readMessage(data) });
    }
  }
  const { user, system } = process.cpuUsage(startCPU);
  console.log(JSON.stringify({ cpu: (user + system) / 1e6, wall: (performance.now() - start) / 1e3, messages, sum }));
})();
