// Reads what packing.py wrote.

async function unpack(base64) {
  const binary = atob(base64);
  const deflated = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) deflated[at] = binary.charCodeAt(at);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const textLength = new DataView(buffer).getUint32(0, true);
  const planes = new Uint8Array(buffer, 4 + textLength);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, textLength));
  return JSON.parse(text, (_, value) => (value?.$column ? unpackColumn(planes, ...value.$column) : value));
}

function unpackColumn(planes, start, length) {
  const column = new Int32Array(length);
  for (let row = 0, value = 0; row < length; row++) {
    let unsigned = 0;
    for (let plane = 0; plane < 4; plane++) unsigned |= planes[start + plane * length + row] << (8 * plane);
    column[row] = value = (value + ((unsigned >>> 1) ^ -(unsigned & 1))) | 0;
  }
  return column;
}
