// Positions on the time axis, their frame numbers, and which of them the player has. See clock.py.

class Clock {
  constructor({ count, first, kept, frames }) {
    this.count = count;
    this.first = BigInt(first);
    this.kept = kept;
    this.timestamps = frames?.map(BigInt);
  }

  nearest(position) {
    const wanted = clamp(Math.round(position), 0, this.count - 1);
    if (!this.kept?.length) return wanted;
    const after = Math.min(lowerBound(this.kept, wanted), this.kept.length - 1);
    const [earlier, later] = [this.kept[Math.max(0, after - 1)], this.kept[after]];
    return wanted - earlier < later - wanted ? earlier : later;
  }

  stepped(position, steps) {
    if (!this.kept?.length) return this.nearest(position + steps);
    return this.kept[clamp(lowerBound(this.kept, position) + steps, 0, this.kept.length - 1)];
  }

  // A BigInt. Timestamps are known only where the player has the frame.
  frame(position) {
    if (!this.timestamps) return this.first + BigInt(position);
    return this.timestamps[this.kept ? lowerBound(this.kept, position) : position] ?? this.first;
  }

  positionOf(frame) {
    if (!this.timestamps) return clamp(Number(frame - this.first), 0, this.count - 1);
    const at = Math.min(lowerBound(this.timestamps, frame), this.timestamps.length - 1);
    return this.kept ? (this.kept[at] ?? 0) : at;
  }
}

const parseFrame = (text) => (/^\s*-?\d+\s*$/.test(text ?? "") ? BigInt(text) : null);
