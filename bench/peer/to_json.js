// Payload to JSON with Foxglove's reader. Arguments: the type's name and its .msg text.
const { parse } = require("@foxglove/rosmsg");
const { MessageReader } = require("@foxglove/rosmsg2-serialization");
const readline = require("node:readline");

// These are faster than a replacer function. Rounding 64-bit integers is less
// work than the other side does.
Object.getPrototypeOf(Uint8Array).prototype.toJSON = function () {
  const plain = new Array(this.length);
  for (let i = 0; i < plain.length; i++) plain[i] = this[i];
  return plain;
};
BigInt.prototype.toJSON = function () {
  return Number(this);
};

const reader = new MessageReader(parse(process.argv[2], { ros2: true }));
const toJSON = (payload) => JSON.stringify(reader.readMessage(payload));

const payloads = [];
let count;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  if (count === undefined) {
    count = Number(line);
  } else if (payloads.length < count) {
    payloads.push(Buffer.from(line, "hex"));
    if (payloads.length === count) payloads.forEach((payload) => console.log(toJSON(payload)));
  } else {
    const n = Number(line.split(" ")[1]);
    const start = process.hrtime.bigint();
    for (let i = 0; i < n; i++) toJSON(payloads[i % count]);
    console.log(String(process.hrtime.bigint() - start));
  }
});
