// Positions on the time axis, their frame numbers, and which of them the player has. See clock.py.

class Clock {
  constructor({ count, first, kept, frames, videos }) {
    this.count = count;
    this.first = BigInt(first);
    this.kept = kept;
    this.timestamps = frames?.map(BigInt);
    // A sequence that joins no videos is one without a name.
    this.joined = "name" in videos[0];
    this.videos = videos.map((video, index) => ({ ...video, index, shift: BigInt(video.shift) }));
    this.ends = videos.map((video) => video.end);
  }

  videoAt(position) {
    return this.videos[lowerBound(this.ends, position + 1)] ?? this.videos.at(-1);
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

  // The video's own number, as a BigInt. Timestamps are known only where the player has the frame.
  frame(position) {
    const { shift } = this.videoAt(position);
    if (!this.timestamps) return this.first + BigInt(position) - shift;
    return (this.timestamps[this.kept ? lowerBound(this.kept, position) : position] ?? this.first) - shift;
  }

  positionOf(frame, { start, end, shift }) {
    if (!this.timestamps) return clamp(Number(frame + shift - this.first), start, end - 1);
    const at = Math.min(lowerBound(this.timestamps, frame + shift), this.timestamps.length - 1);
    return clamp(this.kept ? (this.kept[at] ?? 0) : at, start, end - 1);
  }

  inWords(position) {
    return `${this.joined ? `${this.videoAt(position).name}, frame` : "Frame"} ${this.frame(position)}`;
  }
}

const parseFrame = (text) => (/^\s*-?\d+\s*$/.test(text ?? "") ? BigInt(text) : null);
