// Image maps. An area has no box: it is a part of the picture that uses its map.

function areasOf(image) {
  const name = CSS.escape(image.useMap.slice(1));
  return [...(image.getRootNode().querySelector(`map:is([name="${name}"], [id="${name}"])`)?.areas ?? [])];
}

const mappedImages = briefly((root) => {
  const images = [...root.querySelectorAll("img[usemap]")].filter(isVisible);
  return new Map(images.flatMap((image) => areasOf(image).map((area) => [area, image])));
});
const imageOf = (area) => mappedImages(area.getRootNode()).get(area);

/** The box around an area's shape. */
function areaBox(area) {
  const { left, top, width, height } = imageOf(area).getBoundingClientRect();
  let numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [0, 0, width, height];
  if (/^circ/i.test(area.shape))
    numbers = [-1, 1].flatMap((side) => [0, 1].map((at) => numbers[at] + side * numbers[2]));
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(left + x, top + y, Math.max(...xs) - x, Math.max(...ys) - y);
}
