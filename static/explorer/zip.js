// An uncompressed zip, as the parts of a Blob. The files stay on the disk until it is sent.

const MOST_FILES = 0xffff;
const MOST_BYTES = 0xffffffff;
const NAMES_ARE_UTF8 = 0x800;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

async function checksum(file) {
  const reader = file.stream().getReader();
  let crc = -1;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    for (let at = 0; at < read.value.length; at++) crc = CRC_TABLE[(crc ^ read.value[at]) & 0xff] ^ (crc >>> 8);
  }
  return ~crc;
}

const short = (number) => [number & 0xff, (number >>> 8) & 0xff];
const long = (number) => [...short(number), ...short(number >>> 16)];

function timeAndDate(at) {
  const time = (at.getHours() << 11) | (at.getMinutes() << 5) | (at.getSeconds() >> 1);
  const date = (Math.max(at.getFullYear() - 1980, 0) << 9) | ((at.getMonth() + 1) << 5) | at.getDate();
  return [...short(time), ...short(date)];
}

export async function zip(files) {
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const { path, file } of files) {
    const name = new TextEncoder().encode(path);
    const described = [
      ...[20, NAMES_ARE_UTF8, 0].flatMap(short),
      ...timeAndDate(new Date(file.lastModified)),
      ...[await checksum(file), file.size, file.size].flatMap(long),
      ...[name.length, 0].flatMap(short),
    ];
    const header = Uint8Array.of(...long(0x04034b50), ...described, ...name);
    parts.push(header, file);
    directory.push(Uint8Array.of(...long(0x02014b50), ...short(20), ...described, ...Array(10).fill(0), ...long(offset), ...name));
    offset += header.length + file.size;
    if (offset > MOST_BYTES || directory.length >= MOST_FILES) throw new Error("it is too large. Import it in parts.");
  }
  const size = directory.reduce((sum, entry) => sum + entry.length, 0);
  const end = [...long(0x06054b50), ...[0, 0, files.length, files.length].flatMap(short), ...long(size), ...long(offset), 0, 0];
  return [...parts, ...directory, Uint8Array.from(end)];
}
