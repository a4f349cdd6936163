// Places in the report, by name, as the part of a link after "#". addresses.py writes the same.

const ADDRESS_KEYS = [
  ...["sequence", "class", "tracker", "beside", "video", "frame", "object", "track", "of"],
  ...["tab", "list", "kind", "by", "bin", "only"],
];

// A place has some of the keys above. The empty sequence is the file's first.
function addressOf(place) {
  const given = ADDRESS_KEYS.filter((key) => (place[key] ?? null) !== null);
  return `#${given.map((key) => `${key}=${encodeURIComponent(place[key]).replaceAll("%3A", ":")}`).join("&")}`;
}

// Null for an address in the overview.
function placeAt(address) {
  // A plus is itself, as in the tracker "sort+reid", and no space.
  const asked = new URLSearchParams(address.slice(1).replaceAll("+", "%2B"));
  if (!ADDRESS_KEYS.some((key) => asked.has(key))) return null;
  return Object.fromEntries(ADDRESS_KEYS.filter((key) => asked.has(key)).map((key) => [key, asked.get(key)]));
}
