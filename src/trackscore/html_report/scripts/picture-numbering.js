// The frame that each picture of a video shows. analysis/pictures/numbering.py has the same rule, and explains it.

const SAME_RATE = 0.01;

// `numbers` are those in the images' names: distinct BigInts, in rising order.
function framesOfImages(numbering, numbers) {
  const { length, lengthIsDeclared, cutLength } = numbering;
  let [firstFrame, firstImage] = [BigInt(numbering.firstFrame), BigInt(numbering.firstImage)];
  const [count, lowest, highest] = [numbers.length, numbers[0], numbers.at(-1)];
  if (count === length && (lengthIsDeclared || Number(highest - lowest) + 1 === count)) {
    return numbers.map((_, at) => firstFrame + BigInt(at));
  }
  if (cutLength && highest <= cutLength) firstFrame = 1n;
  if (lowest === 0n && firstImage === 1n) firstImage = 0n;
  else if (lowest > 0n && firstImage === 0n && Number(highest) === length && 2 * count > length) firstImage = 1n;
  return numbers.map((number) => number - firstImage + firstFrame);
}

// Frame f is at (f - firstFrame + 0.5) / rate seconds.
function placedVideo(numbering, pictures, ownRate) {
  const { rate: declared, cutLength, lengthIsDeclared } = numbering;
  const rates = declared && Math.abs(declared / ownRate - 1) > SAME_RATE ? [ownRate, declared] : [ownRate];
  const starts = [[BigInt(numbering.firstFrame), numbering.length], ...(cutLength ? [[1n, cutLength]] : [])];
  const choices = rates.flatMap((rate) =>
    starts.map(([firstFrame, length]) => {
      const frames = Math.round((pictures * rate) / ownRate);
      const [spare, slack] = [frames - length, Math.max(1, rate / ownRate)];
      return { firstFrame, rate, frames, spare, fits: spare >= -slack && (spare <= slack || !lengthIsDeclared) };
    }),
  );
  return choices.filter(({ fits }) => fits).sort((a, b) => Math.abs(a.spare) - Math.abs(b.spare))[0] ?? choices[0];
}
