// The page of `vcdim explore`, which is also the notebook widget. It only draws: the library says
// which labelings occur, and outlines their members. Text enters the page only as text nodes.

const BLUE = "#1764ab",
  SHAPE = "#d3e6f7",
  INK = "#1c2430",
  GRAY = "#5d6877",
  GRID = "#e6eaef";
const RED = "#bb2d1f",
  PINK = "#fdecea",
  ORANGE = "#b45f06";
const FONT = "system-ui, sans-serif";
const HALO = {
  stroke: "white",
  "stroke-width": 3,
  "paint-order": "stroke",
  "stroke-linejoin": "round",
};
const DOT = 15; // the radius of a point
const TILES_TO_A_SHEET = 256;
const PATIENCE = 400; // ms for which a drag waits for an answer, before it replaces the question
const REST = 90; // ms for which a drag must rest, before the small pictures get new members
const EPSILONS = Array.from({ length: 30 }, (_, at) => (at + 1) / 100);
const DELTAS = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];

// ---- Elements and words

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return put(element, children);
}

// Equal content is left alone, which spares a drag the layout and a screen reader the repetition.
function put(element, ...children) {
  const nodes = children
    .flat(Infinity)
    .filter(Boolean)
    .map((child) => (child instanceof Node ? child : new Text(child)));
  const old = element.childNodes;
  if (nodes.length !== old.length || nodes.some((node, at) => !node.isEqualNode(old[at])))
    element.replaceChildren(...nodes);
  return element;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const div = (name, ...children) => html("div", { class: `vc-${name}` }, children);
const button = (text, onclick, name) =>
  html("button", { type: "button", onclick, class: name }, text);
const strong = (...text) => html("strong", {}, text);
const label = (x, y, text, more) =>
  svg("text", { x, y, fill: GRAY, "font-size": 13, "text-anchor": "middle", ...more }, text);
const line = (x1, y1, x2, y2, stroke, more) => svg("line", { x1, y1, x2, y2, stroke, ...more });

const range = (length) => Array.from({ length }, (_, at) => at);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const letter = (at) => String.fromCharCode(65 + at);
const signed = (text) => String(text).replaceAll("-", "−");
const grouped = (number) => number.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const raised = (power) => String(power).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
const between = ([low, high]) =>
  low === high ? grouped(low) : `${grouped(low)} to ${grouped(high)}`;
const percent = (share) => `${+(100 * share).toPrecision(6)}%`;
const listed = (places) => new Intl.ListFormat("en-GB").format(places.map(letter));
const valueOf = (text) =>
  text
    .split("/")
    .map(Number)
    .reduce((above, below) => above / below);
const labelingOf = (labels) =>
  [...labels].reduce((sum, sign, at) => sum + ((sign === "+") << at), 0);
const labelsOf = (labeling, size) =>
  range(size)
    .map((at) => "-+"[(labeling >> at) & 1])
    .join("");

function dimensionInWords({ lower, upper, infinite }) {
  if (infinite) return "infinite";
  return lower === upper ? lower : upper ? `between ${lower} and ${upper}` : `at least ${lower}`;
}

// A picture's units grow with the letters, so that it can be read on a large screen too.
function extentOf(element) {
  const zoom = (parseFloat(getComputedStyle(element).fontSize) || 15) / 15;
  return [element.clientWidth, element.clientHeight].map((length) => length / zoom || 400);
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// ---- A scene as a link

const joinedRows = (rows) => rows.map((row) => row.join(",")).join(";");
const splitRows = (text) => text.split(";").map((row) => row.split(","));

function toLink(scene) {
  const keys = ["class", "points", "labels", "window", "view", "epsilon", "delta"];
  const text = (value) => (Array.isArray(value) ? joinedRows(value) : value);
  const escaped = (value) =>
    encodeURIComponent(value).replace(/%(2B|2C|3A|3B)/g, decodeURIComponent);
  return keys.map((key) => `${key}=${escaped(text(scene[key]))}`).join("&");
}

function fromLink(link) {
  const pairs = link.split("&").map((pair) => pair.split(/=(.*)/s, 2).map(decodeURIComponent));
  const scene = Object.fromEntries(pairs);
  if (scene.points) scene.points = splitRows(scene.points);
  if (scene.window) scene.window = splitRows(scene.window).map((ends) => ends.map(Number));
  return scene;
}

// ---- Where a point lies in a picture

class Frame {
  constructor(window, { size, margin }, width, height) {
    Object.assign(this, { window, size, margin, width, height, isLine: window.length === 1 });
  }

  along(axis, value) {
    const [low, high] = this.window[axis];
    const share = ((value - low) / (high - low) + this.margin) / (1 + 2 * this.margin);
    return axis ? (1 - share) * this.height : share * this.width;
  }

  spot(point) {
    const [x, y] = point.map((text, axis) => this.along(axis, valueOf(text)));
    return [x, y ?? this.height / 2];
  }

  // The coordinates at a position, which may lie outside the window.
  valuesAt(x, y) {
    const shares = [x / this.width, 1 - y / this.height];
    return this.window.map(
      ([low, high], axis) =>
        low + (shares[axis] * (1 + 2 * this.margin) - this.margin) * (high - low),
    );
  }

  // A moved point lands on a grid of short decimals, so that ties can be made on purpose.
  step(axis) {
    const [low, high] = this.window[axis];
    return 10 ** Math.floor(Math.log10((high - low) / 60));
  }

  snapped(values) {
    return values.map((value, axis) => {
      const step = this.step(axis),
        [low, high] = this.window[axis];
      const steps = clamp(
        Math.round(value / step),
        Math.ceil(low / step - 1e-6),
        Math.floor(high / step + 1e-6),
      );
      return String(+(steps * step).toPrecision(13));
    });
  }

  ticks(axis) {
    const [low, high] = this.window[axis];
    const longest = Math.max(...this.window.flat().map((end) => String(end).length));
    const least = ((high - low) * Math.max(36, 9 * longest, this.width / 16)) / this.width;
    const unit = 10 ** Math.floor(Math.log10(least));
    const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= least);
    const first = Math.ceil(low / step - 1e-6),
      last = Math.floor(high / step + 1e-6);
    return range(last - first + 1).map((at) => +((first + at) * step).toPrecision(13));
  }
}

// ---- The large picture, in which points are added, moved, flipped and removed

class Board {
  constructor(page) {
    this.page = page;
    this.selected = null;
    this.drag = null;
    this.grid = svg("g", { "aria-hidden": true });
    this.shape = svg("g", { class: "vc-shape" });
    this.dots = svg("g");
    this.picture = svg(
      "svg",
      {
        role: "group",
        "aria-label":
          "The points. Arrow keys move one, Enter flips its label, and Delete removes it.",
        "font-family": FONT,
        onclick: (event) => this.clicked(event),
        onpointerdown: (event) => this.grab(event),
        onpointermove: (event) => this.pull(event),
        onpointerrawupdate: (event) => this.pull(event), // it does not wait for the next frame
        onpointerup: (event) => this.drop(event),
        onpointercancel: (event) => this.drop(event),
        onkeydown: (event) => this.pressed(event),
      },
      this.grid,
      this.shape,
      this.dots,
    );
    // Not every browser heeds `touch-action` on a part of an SVG picture.
    this.dots.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.element = div("board", this.picture);
  }

  layOut() {
    const frame = (this.frame = this.page.frame(...extentOf(this.element)));
    this.picture.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
    const middle = frame.height / 2;
    const across = frame.ticks(0).map((value) => {
      const x = frame.along(0, value);
      return frame.isLine
        ? [line(x, middle - 5, x, middle + 5, GRAY), label(x, frame.height - 9, signed(value))]
        : [
            line(x, 0, x, frame.height - 20, value ? GRID : "#c3cad4"),
            label(x, frame.height - 6, signed(value), { "font-size": 11 }),
          ];
    });
    const up = frame.isLine
      ? line(0, middle, frame.width, middle, GRAY, { "stroke-width": 1.5 })
      : frame.ticks(1).map((value) => {
          const y = frame.along(1, value),
            text = signed(value);
          const caption = label(5, y + 4, text, { "font-size": 11, "text-anchor": "start" });
          return [line(10 + 7 * text.length, y, frame.width, y, value ? GRID : "#c3cad4"), caption];
        });
    put(
      this.grid,
      svg("rect", { width: frame.width, height: frame.height, fill: "white" }),
      across,
      up,
    );
  }

  drawShape() {
    const { outline, nearest } = this.page.answer ?? {},
      { width, height, size } = this.frame;
    const look = outline
      ? { d: outline, fill: BLUE, "fill-opacity": 0.17, stroke: BLUE, class: "vc-member" }
      : {
          d: nearest?.outline,
          fill: GRAY,
          "fill-opacity": 0.1,
          stroke: GRAY,
          "stroke-dasharray": "7 6",
        };
    const placing = {
      transform: `scale(${width / size} ${height / size})`,
      "vector-effect": "non-scaling-stroke",
    };
    const edge = { "fill-rule": "evenodd", "stroke-width": 2.5, "stroke-linejoin": "round" };
    const note =
      nearest?.outline && `The dashed ${this.page.about.noun} gets ${listed(nearest.wrong)} wrong.`;
    put(
      this.shape,
      look.d && svg("path", { ...look, ...placing, ...edge }),
      note &&
        label(width - 10, 19, note, { "text-anchor": "end", "font-size": 14, fill: INK, ...HALO }),
    );
  }

  // The points keep their elements, so that the focus and a finger stay on them.
  drawDots() {
    const { points, labels } = this.page.scene,
      { answer } = this.page;
    const obstacle = answer?.scene.labels === labels ? answer.obstacle : null;
    while (this.dots.children.length > points.length) this.dots.lastChild.remove();
    while (this.dots.children.length < points.length) {
      const at = this.dots.children.length;
      const onfocus = () => this.select(at);
      const reach = svg("circle", {
        r: DOT + 9,
        fill: "none",
        "pointer-events": "all",
        class: "vc-reach",
      });
      this.dots.append(
        svg(
          "g",
          { class: "vc-point", role: "button", tabindex: 0, onfocus },
          reach,
          svg("g", { "pointer-events": "none" }),
        ),
      );
    }
    points.forEach((point, at) => {
      const dot = this.dots.children[at],
        isPlus = labels[at] === "+",
        isInObstacle = obstacle?.includes(at);
      const [x, y] = this.frame.spot(point);
      set(dot, {
        transform: `translate(${x} ${y})`,
        opacity: this.drag?.isOutside && this.drag.at === at ? 0.25 : 1,
        "aria-label": `Point ${letter(at)} at ${point.join(", ")}, labelled ${isPlus ? "plus" : "minus"}`,
      });
      dot.classList.toggle("vc-in-obstacle", Boolean(isInObstacle));
      const aside = this.frame.isLine
        ? [0, -28]
        : [x > this.frame.width - 45 ? -26 : 26, y < 45 ? 30 : -17];
      put(
        dot.lastChild,
        isInObstacle && svg("circle", { r: DOT + 6, fill: PINK, stroke: RED, "stroke-width": 3 }),
        svg("circle", {
          r: DOT,
          fill: isPlus ? BLUE : "white",
          stroke: isPlus ? BLUE : INK,
          "stroke-width": 2,
        }),
        svg("path", {
          d: isPlus ? "M-7 0H7M0 -7V7" : "M-7 0H7",
          stroke: isPlus ? "white" : INK,
          "stroke-width": 3,
        }),
        label(...aside, letter(at), {
          fill: isInObstacle ? RED : INK,
          "font-size": 17,
          "font-weight": 700,
          ...HALO,
        }),
      );
    });
  }

  select(at) {
    this.selected = at;
    this.page.drawSteps();
  }

  placeOf(event) {
    return [...this.dots.children].indexOf(event.target.closest(".vc-point"));
  }

  positionOf(event) {
    const box = this.picture.getBoundingClientRect(),
      { width, height } = this.frame;
    return [
      ((event.clientX - box.left) * width) / box.width,
      ((event.clientY - box.top) * height) / box.height,
    ];
  }

  // A screen reader clicks without a pointer. A pointer's click on a point is handled by `drop`.
  clicked(event) {
    const at = this.placeOf(event),
      wasGrabbed = this.wasGrabbed;
    this.wasGrabbed = false;
    if (wasGrabbed) return;
    if (at >= 0) this.page.flip(at);
    else this.page.add(this.frame.snapped(this.frame.valuesAt(...this.positionOf(event))));
  }

  grab(event) {
    const at = this.placeOf(event);
    if (event.button || this.drag) return;
    this.wasGrabbed = at >= 0;
    if (at < 0) return;
    const start = this.positionOf(event),
      spot = this.frame.spot(this.page.scene.points[at]);
    this.drag = { at, start, spot, pointer: event.pointerId, hasMoved: false };
    this.dots.children[at].setPointerCapture(event.pointerId);
    this.select(at);
  }

  pull(event) {
    const { drag, frame } = this;
    if (drag?.pointer !== event.pointerId) return;
    const [x, y] = this.positionOf(event),
      [dx, dy] = [x - drag.start[0], y - drag.start[1]];
    drag.hasMoved ||= Math.hypot(dx, dy) > (event.pointerType === "touch" ? 8 : 4);
    if (!drag.hasMoved) return;
    const beyond = Math.max(-x, -y, x - frame.width, y - frame.height);
    drag.isOutside = beyond > 40 && this.page.scene.points.length > 1;
    const point = frame.snapped(frame.valuesAt(drag.spot[0] + dx, drag.spot[1] + dy));
    if (String(point) === String(this.page.scene.points[drag.at])) this.drawDots();
    else this.page.move(drag.at, point);
  }

  drop(event) {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    this.drag = null;
    if (event.type === "pointerup" && !drag.hasMoved) this.page.flip(drag.at);
    else if (event.type === "pointerup" && drag.isOutside) this.page.remove(drag.at);
    else this.page.change({});
  }

  pressed(event) {
    const at = this.placeOf(event),
      { frame, page } = this;
    const arrow = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] }[
      event.key
    ];
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const [axis, sign] = arrow,
        point = page.scene.points[at];
      if (axis >= point.length) return;
      const values = point.map(valueOf);
      values[axis] += sign * frame.step(axis) * (event.shiftKey ? 10 : 1);
      page.move(at, point.with(axis, frame.snapped(values)[axis]));
    } else if (event.key === "Enter" || event.key === " ") page.flip(at);
    else if (event.key === "Delete" || event.key === "Backspace") {
      page.remove(at);
      (this.dots.children[at] ?? this.dots.lastChild).focus();
    } else return;
    event.preventDefault();
  }

  // A place for a new point, far from the others and from the edge.
  roomiest() {
    const { frame } = this,
      spots = this.page.scene.points.map((point) => frame.spot(point));
    const room = ([x, y]) =>
      Math.min(
        ...spots.map(([u, v]) => Math.hypot(x - u, y - v)),
        2 * Math.min(x, frame.width - x),
        frame.isLine ? Infinity : 2 * Math.min(y, frame.height - y),
      );
    const tries = range(200).map((at) => [
      ((at * 0.7549) % 1) * frame.width,
      (frame.isLine ? 0.5 : (at * 0.5698) % 1) * frame.height,
    ]);
    return frame.snapped(
      frame.valuesAt(...tries.reduce((best, one) => (room(one) > room(best) ? one : best))),
    );
  }

  asFile(title) {
    const copy = this.picture.cloneNode(true);
    set(copy, { width: this.frame.width, height: this.frame.height });
    copy.prepend(svg("title", {}, title));
    return new XMLSerializer().serializeToString(copy);
  }
}

// ---- The small pictures: buttons, with one canvas under them so that a drag redraws them quickly

const MARKS = { "+": "possible", x: "impossible", "?": "not found" };

function painted(width, height, paint) {
  const image = new OffscreenCanvas(width, height);
  paint(image.getContext("2d"));
  return image.transferToImageBitmap();
}

class Sheet {
  constructor(page) {
    this.page = page;
    this.size = 0;
    this.number = 0;
    this.members = new Map(); // for each labeling its outline, and the points that it was made for
    this.canvas = html("canvas", { "aria-hidden": true });
    this.tiles = html("div", {
      class: "vc-tiles",
      role: "group",
      "aria-label": "All labelings",
      onkeydown: (event) => this.pressed(event),
    });
    this.pager = div("pager");
    this.room = div("room", div("stack", this.tiles, this.canvas));
    this.element = div("sheet", this.room, this.pager);
  }

  // Those with fewer + come first.
  setSize(size) {
    const pluses = (labels) => labels.replaceAll("-", "").length;
    const every = range(1 << size)
      .map((labeling) => labelsOf(labeling, size))
      .sort();
    this.order = every.sort((one, other) => pluses(one) - pluses(other)).map(labelingOf);
    this.size = size;
    this.turnTo(0);
  }

  turnTo(number) {
    const first = number * TILES_TO_A_SHEET,
      total = this.order.length;
    const focused = [...this.pager.children].indexOf(this.pager.getRootNode().activeElement);
    this.number = number;
    this.shown = this.order.slice(first, first + TILES_TO_A_SHEET);
    this.tiles.replaceChildren(
      ...this.shown.map((labeling) => {
        const labels = labelsOf(labeling, this.size);
        return html("button", {
          type: "button",
          "data-labels": labels,
          onclick: () => this.page.load(labels),
        });
      }),
    );
    const sheets = Math.ceil(total / TILES_TO_A_SHEET);
    const turn = (text, by) =>
      button(text, () => {
        this.turnTo((number + by + sheets) % sheets);
        this.draw();
        this.page.catchUp();
      });
    const which = html(
      "span",
      {},
      `${grouped(first + 1)} to ${grouped(first + this.shown.length)} of ${grouped(total)}`,
    );
    this.pager.replaceChildren(
      ...(sheets > 1 ? [turn("Previous", -1), which, turn("Next", 1)] : []),
    );
    this.pager.children[focused]?.focus();
    this.layOut();
  }

  // Takes the number of columns that makes the tiles largest, with full rows if that costs little.
  layOut() {
    if (!this.size) return;
    const count = this.shown.length,
      gap = count > 64 ? 3 : 6,
      isLine = this.page.isLine;
    const width = (this.room.clientWidth || 400) - 1;
    const isBounded = getComputedStyle(this.room).containerType === "size";
    const room = isBounded ? this.room.clientHeight - 1 : Math.max(width, 300);
    const heightOf = (side) => (isLine ? clamp(Math.round(side / 4), 20, 70) : side);
    const least = isLine ? Math.min(12 * this.size + 20, width) : 30;
    const choices = range(count).map((at) => {
      const columns = at + 1,
        rows = Math.ceil(count / columns);
      const wide = Math.floor(Math.min((width + gap) / columns - gap, isLine ? 330 : 160));
      const high = Math.floor((room + gap) / rows - gap);
      const side = Math.min(wide, Math.max(least, isLine ? (high < 70 ? 4 * high : wide) : high));
      const fits = rows * (heightOf(side) + gap) - gap <= room + 2;
      const worth =
        side < least ? -columns : fits ? side * (count % columns ? 1 : 1.04) : columns / count;
      return { columns, rows, side, worth };
    });
    const { columns, rows, side } = choices.reduce((best, one) =>
      one.worth > best.worth ? one : best,
    );
    const height = heightOf(side),
      density = devicePixelRatio;
    this.columns = columns;
    this.pitch = [side, height].map((length) => (length + gap) * density);
    this.frame = this.page.frame(Math.round(side * density), Math.round(height * density));
    this.grounds = Object.fromEntries(Object.keys(MARKS).map((mark) => [mark, this.ground(mark)]));
    this.dots = [this.dot(false), this.dot(true)];
    for (const member of this.members.values()) member.image = null;
    Object.assign(this.tiles.style, {
      gap: `${gap}px`,
      gridTemplateColumns: `repeat(${columns}, ${side}px)`,
      gridAutoRows: `${height}px`,
    });
    this.tiles.style.setProperty("--mark", `${clamp(height / (isLine ? 3 : 5), 11, 20)}px`);
    this.canvas.width = Math.round((columns * (side + gap) - gap) * density);
    this.canvas.height = Math.round((rows * (height + gap) - gap) * density);
  }

  draw() {
    const { answer, scene } = this.page;
    this.element.hidden = !answer;
    if (!answer) return;
    const { points, labels, window } = answer.scene,
      chosen = labelingOf(labels);
    if (points.length !== this.size) this.setSize(points.length);
    if (String(window) !== String(this.frame.window)) this.layOut();
    if (labels !== this.followed) {
      const number = Math.floor(this.order.indexOf(chosen) / TILES_TO_A_SHEET);
      if (number !== this.number) this.turnTo(number);
      const top = this.tiles.children[this.shown.indexOf(chosen)].offsetTop,
        { room } = this;
      room.scrollTop = clamp(
        room.scrollTop,
        top + this.pitch[1] / devicePixelRatio - room.clientHeight,
        top,
      );
      this.followed = labels;
    }
    const current = labelingOf(scene.labels),
      entry = this.shown.includes(current) ? current : this.shown[0];
    this.shown.forEach((labeling, at) => {
      const tile = this.tiles.children[at],
        mark = MARKS[answer.marks[labeling]];
      set(tile, {
        "data-mark": mark,
        "aria-label": `${signed(tile.dataset.labels)}: ${mark}`,
        "aria-pressed": labeling === current,
        tabindex: labeling === entry ? 0 : -1,
      });
    });
    this.element.dataset.points = joinedRows(points);
    this.paint(answer);
  }

  // A drag only copies small images: one for each member, and one for each label.
  paint({ marks, scene: { points } }) {
    const { frame, columns, pitch } = this,
      { width, height, size } = frame;
    const pen = this.canvas.getContext("2d"),
      spots = points.map((point) => frame.spot(point));
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.shown.forEach((labeling, at) => {
      const left = Math.round((at % columns) * pitch[0]),
        top = Math.round(Math.floor(at / columns) * pitch[1]);
      const member = marks[labeling] === "+" && this.members.get(labeling);
      // A member from before the last move is kept for as long as it gives the tile's labels.
      const agrees = ([x, y], place) =>
        pen.isPointInPath(member.path, (x * size) / width, (y * size) / height, "evenodd") ===
        Boolean((labeling >> place) & 1);
      const isTrue = member?.path && spots.every(agrees);
      pen.drawImage(
        isTrue ? (member.image ??= this.ground("+", member.path)) : this.grounds[marks[labeling]],
        left,
        top,
      );
      spots.forEach(([x, y], place) => {
        const dot = this.dots[(labeling >> place) & 1];
        pen.drawImage(
          dot,
          Math.round(left + x - dot.width / 2),
          Math.round(top + y - dot.height / 2),
        );
      });
    });
  }

  ground(mark, member) {
    const { width, height, size, isLine } = this.frame,
      density = devicePixelRatio;
    return painted(width, height, (pen) => {
      pen.fillStyle = { "+": "white", x: PINK, "?": "#fff6e0" }[mark];
      pen.fillRect(0, 0, width, height);
      if (member) {
        const path = new Path2D();
        path.addPath(member, { a: width / size, d: height / size });
        Object.assign(pen, {
          fillStyle: SHAPE,
          strokeStyle: BLUE,
          lineWidth: Math.max(0.7 * density, height / 90),
        });
        pen.fill(path, "evenodd");
        pen.stroke(path);
      }
      pen.fillStyle = "#aab2bd";
      if (isLine) pen.fillRect(0, Math.floor(height / 2), width, density);
    });
  }

  dot(isPlus) {
    const { width, isLine } = this.frame,
      density = devicePixelRatio;
    const radius = density * clamp(width / density / (isLine ? 30 : 16), isLine ? 3 : 2.2, 9);
    const middle = Math.ceil(radius + density),
      stroke = Math.max(0.8 * density, radius / 5);
    return painted(2 * middle, 2 * middle, (pen) => {
      Object.assign(pen, {
        fillStyle: isPlus ? BLUE : "white",
        strokeStyle: isPlus ? BLUE : INK,
        lineWidth: stroke,
      });
      pen.arc(middle, middle, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
      if (radius < 5 * density) return;
      pen.fillStyle = isPlus ? "white" : INK;
      pen.fillRect(middle - radius / 2, middle - 0.6 * stroke, radius, 1.2 * stroke);
      if (isPlus) pen.fillRect(middle - 0.6 * stroke, middle - radius / 2, 1.2 * stroke, radius);
    });
  }

  // The labelings on this sheet whose members were not made for these points.
  lacking({ marks, place }) {
    return this.shown.filter((one) => marks[one] === "+" && this.members.get(one)?.place !== place);
  }

  take(outlines, place) {
    for (const [labeling, outline] of Object.entries(outlines)) {
      this.members.set(Number(labeling), { place, path: outline && new Path2D(outline) });
    }
    this.draw();
  }

  pressed(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[
      event.key
    ];
    if (!by) return;
    event.preventDefault();
    this.tiles.children[[...this.tiles.children].indexOf(event.target) + by]?.focus();
  }
}

// ---- What the first view says

function verdict({ count, growth, scene }, noun) {
  const size = scene.points.length,
    total = 1 << size,
    missed = total - count[1];
  const these = size === 1 ? "This point is" : `These ${size} points are`;
  if (count[0] === total) {
    const reason = `Every labeling has its own ${noun}. One such set is enough: the VC dimension is `;
    return ["yes", `${these} shattered.`, [reason, strong(`at least ${size}`), "."]];
  }
  if (!missed) {
    const open = `For ${counted(total - count[0], "labeling")} no ${noun} was found. That does not prove that there is none.`;
    return ["open", `${these} not known to be shattered.`, open];
  }
  let rest = `That proves nothing about other sets of ${size}.`;
  if (growth[0] === total)
    rest = ["But ", strong("some other"), ` set of ${size} is shattered. Can you find one?`];
  if (growth[1] < total) {
    rest = [
      strong("No"),
      ` set of ${size} does better than ${grouped(growth[1])} of ${grouped(total)}, so the VC dimension is `,
      strong(`below ${size}`),
      ".",
    ];
  }
  const failing = `${count[0] < count[1] ? "At least " : ""}${counted(missed, "labeling")} ${missed > 1 ? "are" : "is"} impossible. `;
  return ["no", `${these} not shattered.`, [failing, rest]];
}

function finding({ marks, outline, obstacle, scene: { labels } }, noun) {
  const mark = marks[labelingOf(labels)];
  if (mark === "?")
    return ["open", "Not found.", `The search met no ${noun} that fits, but one may exist.`];
  if (mark === "+") {
    if (outline === null) return ["yes", "One fits,", "but it is too fine to draw."];
    if (!outline) return ["yes", "One fits.", "It misses all of this picture."];
    return [
      "yes",
      "This one fits.",
      labels.includes("+") ? "It holds each + and no −." : "It holds no point.",
    ];
  }
  const [plus, minus] = [..."+-"].map((sign) =>
    listed((obstacle ?? []).filter((at) => labels[at] === sign)),
  );
  const demand = [plus && `holds ${plus}`, minus && `leaves out ${minus}`]
    .filter(Boolean)
    .join(" but ");
  return ["no", "Impossible.", `No ${noun} ${demand || "gives these labels"}.`];
}

function bars({ count, growth, scene }) {
  const size = scene.points.length,
    total = 1 << size;
  const rows = [
    ["count", size === 1 ? "Labelings of this point" : "Labelings of these points", count],
    ["growth", `Most for any ${counted(size, "point")}, G(${size})`, growth],
    ["all", `All there are, 2${raised(size)}`, [total, total]],
  ];
  return rows.map(([name, text, ends]) => {
    const parts = [ends[0], ends[1] - ends[0]].map((length) => {
      const part = html("i");
      part.style.width = `${(100 * length) / total}%`;
      return part;
    });
    return [
      html("span", {}, text),
      html("span", { class: `vc-bar vc-bar-${name}` }, parts),
      html("b", { class: `vc-${name}` }, between(ends)),
    ];
  });
}

// ---- The second view

const powerOfTen = (power) => (Math.abs(power) <= 3 ? grouped(10 ** power) : `10${raised(power)}`);
const LOOKS = {
  best: { stroke: BLUE, "stroke-width": 3.5 },
  paper: { stroke: INK, "stroke-width": 1.8 },
  published: {
    stroke: ORANGE,
    "stroke-width": 2.5,
    "stroke-dasharray": "1 6",
    "stroke-linecap": "round",
  },
  unbounded: { stroke: RED, "stroke-width": 2.2, "stroke-dasharray": "8 6" },
};

// A chart whose heights are logarithms. `content` gets the functions that place a value.
function chart(element, { title, across, up, xTicks, xName, yName, yStep }, content) {
  const [width, height] = extentOf(element);
  const [left, right, top, bottom] = [50, width - 16, 24, height - 42];
  const x = (value) => left + ((value - across[0]) / (across[1] - across[0])) * (right - left);
  const y = (value) =>
    bottom - ((clamp(value, -1e4, 1e4) - up[0]) / (up[1] - up[0])) * (bottom - top);
  const curve = (corners, look) =>
    svg("polyline", {
      points: corners.map(([u, v]) => `${x(u)},${y(v)}`).join(" "),
      fill: "none",
      "stroke-linejoin": "round",
      ...LOOKS[look],
    });
  const lowest = Math.ceil(up[0] / yStep);
  const powers = range(Math.floor(up[1] / yStep) - lowest + 1).map((at) => (lowest + at) * yStep);
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  put(
    element,
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title, "font-family": FONT },
      powers.map((power) => [
        line(left, y(power), right, y(power), GRID),
        label(left - 6, y(power) + 4, powerOfTen(power), { "text-anchor": "end" }),
      ]),
      xTicks.map(([value, text]) => [
        line(x(value), top, x(value), bottom, GRID),
        label(x(value), bottom + 18, text),
      ]),
      label((left + right) / 2, height - 5, xName, { fill: INK, "font-size": 14 }),
      label(left, 15, yName, { fill: INK, "font-size": 14, "text-anchor": "start" }),
      svg(
        "svg",
        { ...box, viewBox: Object.values(box).join(" ") },
        content({ x, y, curve, ...{ left, right, top, bottom } }),
      ),
      svg("rect", { ...box, fill: "none", stroke: "#c3cad4" }),
    ),
  );
}

const sample = (look) =>
  svg("svg", { width: 30, height: 10, "aria-hidden": true }, line(1, 5, 29, 5, "", LOOKS[look]));

class GrowthView {
  constructor(page) {
    this.sliders = Object.entries({ epsilon: EPSILONS, delta: DELTAS }).map(([key, values]) => {
      const oninput = () => page.change({ [key]: String(values[input.value]) });
      const input = html("input", {
        type: "range",
        min: 0,
        max: values.length - 1,
        name: key,
        oninput,
      });
      return { key, values, input, shown: html("b") };
    });
    const [epsilon, delta] = this.sliders;
    for (const name of ["growth", "chance"]) this[name] = div("chart");
    for (const name of ["story", "growthKey", "sizes", "promise"])
      this[name] = div(name.toLowerCase());
    this.headings = [html("span"), html("span")];
    const heading = (at) =>
      html("h2", {}, html("span", { class: "vc-badge" }, at + 1), this.headings[at]);
    this.element = div(
      "guarantee",
      html("section", {}, heading(0), this.story, this.growth, this.growthKey),
      html(
        "section",
        {},
        heading(1),
        div(
          "sliders",
          html("label", {}, html("span", {}, "Gap allowed, ε = ", epsilon.shown), epsilon.input),
          html("label", {}, html("span", {}, "Chance of failure, δ = ", delta.shown), delta.input),
        ),
        this.promise,
        this.chance,
        this.sizes,
      ),
    );
  }

  drawSliders(scene) {
    for (const { key, values, input, shown } of this.sliders) {
      const value = valueOf(scene[key]),
        distances = values.map((one) => Math.abs(one - value));
      input.value = distances.indexOf(Math.min(...distances));
      input.setAttribute("aria-valuetext", percent(value));
      put(shown, percent(value));
    }
  }

  draw(answer, noun) {
    let headings = ["The labelings grow slowly…", "…so enough samples give a guarantee"];
    if (!answer.dimension.upper)
      headings = ["The labelings may keep doubling…", "…so nothing is guaranteed"];
    if (answer.dimension.infinite) headings[0] = "The labelings keep doubling…";
    headings.forEach((text, at) => put(this.headings[at], text));
    this.drawGrowth(answer);
    this.drawChance(answer, noun);
  }

  drawGrowth({ rows, dimension }) {
    const last = rows.at(-1),
      { infinite, lower, upper } = dimension,
      hasPaper = "published" in last;
    const isAsPublished = rows.every((row) => Math.abs(row.published - row.upper) < 1e-9);
    const isExact = rows.every((row) => row.lower === row.upper);
    const known = ["The VC dimension is ", strong(dimensionInWords(dimension)), ". "];
    const atMost = `G(${last.m}) is ${last.lower < last.upper ? "at most " : ""}${last.texts.upper}`;
    const example = last.upper < last.all && [": ", strong(atMost), ` of ${last.texts.all}`];
    put(
      this.story,
      "G(m) is the most labelings that any m points get. ",
      known,
      infinite
        ? "So G(m) stays at 2ᵐ for ever."
        : upper
          ? [
              "Up to there G(m) is 2ᵐ, and from there on it grows only like a polynomial",
              example,
              ".",
            ]
          : "No bound below 2ᵐ is known.",
    );
    const xStep =
      [1, 2, 5, 10, 20].find((step) => (extentOf(this.growth)[0] / last.m) * step > 34) ?? 20;
    const highest = Math.max(last.all, last.published ?? 0) + 0.2;
    const axes = {
      title: "The growth function against 2 to the m",
      across: [0.5, last.m + 0.5],
      up: [0, highest],
      xTicks: rows.filter((row) => row.m % xStep === 0).map((row) => [row.m, String(row.m)]),
      xName: "points m",
      yName: "labelings",
      yStep: Math.ceil(highest / 7),
    };
    const column = (key) => rows.map((row) => [row.m, row[key]]);
    const least = Number(lower),
      most = Number(upper ?? NaN);
    chart(this.growth, axes, ({ x, y, curve, top, bottom }) => [
      !infinite &&
        least <= last.m && [
          svg("rect", {
            x: x(0),
            y: top,
            width: x(least) - x(0),
            height: bottom - top,
            fill: BLUE,
            "fill-opacity": 0.07,
          }),
          line(x(least), top, x(least), bottom, GRAY),
          label(
            x(least) + 6,
            top + 18,
            `← shattered up to ${least === most ? "" : "at least "}${least}`,
            { "text-anchor": "start", ...HALO },
          ),
        ],
      svg("polygon", {
        points: [...column("upper"), ...column("lower").reverse()]
          .map(([m, v]) => `${x(m)},${y(v)}`)
          .join(" "),
        fill: SHAPE,
      }),
      hasPaper && curve(column("published"), "published"),
      curve(column("upper"), "best"),
      curve(column("all"), "unbounded"),
      rows.map((row) => {
        const dot = {
          cx: x(row.m),
          cy: y(row.lower),
          r: last.m > 30 ? 3 : 4.5,
          stroke: BLUE,
          "stroke-width": 2,
        };
        return svg(
          "circle",
          { ...dot, fill: row.lower === row.upper ? BLUE : "white" },
          svg(
            "title",
            {},
            `G(${row.m}) is ${[...new Set([row.texts.lower, row.texts.upper])].join(" to ")}`,
          ),
        );
      }),
    ]);
    const entry = (look, text) => html("span", {}, sample(look), text);
    put(
      this.growthKey,
      entry("best", isExact ? "G(m), exact" : "G(m): exact at ●, and else between ○ and the line"),
      entry("unbounded", "2ᵐ, all labelings"),
      hasPaper &&
        entry(
          "published",
          `The count that de Mello et al. publish${isAsPublished ? ", the same here" : ""}`,
        ),
    );
  }

  drawChance({ sizes, unbounded, decades, inequality, reason, scene }, noun) {
    const { best } = sizes,
      [epsilon, delta] = [scene.epsilon, scene.delta].map(valueOf);
    put(
      this.promise,
      best
        ? [
            strong(`${best.samples} samples suffice. `),
            `Except with probability ${percent(delta)}, the training error of `,
            strong("every"),
            ` ${noun} is then within ${percent(epsilon)} of its true error.`,
          ]
        : [strong("No number of samples gives a guarantee here: "), `${reason}.`],
    );
    const peak = Math.max(
      8,
      ...Object.values(sizes).flatMap((one) => one.curve.map(([, height]) => height)),
    );
    const highest = 1.15 * peak,
      lowest = Math.min(Math.log10(delta) - 2, -6, -0.25 * peak);
    const xStep = Math.ceil((decades * 48) / extentOf(this.chance)[0]);
    const axes = {
      title: "Bounds on the chance of a larger gap, against the number of samples",
      across: [0, decades],
      up: [lowest, highest],
      xTicks: range(decades + 1)
        .filter((power) => power % xStep === 0)
        .map((power) => [power, powerOfTen(power)]),
      xName: "samples n",
      yName: "bound on the chance of a gap over ε",
      yStep:
        [2, 5, 10, 20, 50, 100].find((step) => (highest - lowest) / step < 7) ??
        Math.ceil(highest / 5),
    };
    chart(this.chance, axes, ({ x, y, curve, left, right, top }) => {
      const level = y(Math.log10(delta));
      return [
        svg("rect", {
          x: left,
          y: top,
          width: right - left,
          height: y(0) - top,
          fill: GRAY,
          "fill-opacity": 0.08,
        }),
        curve(unbounded, "unbounded"),
        line(left, level, right, level, INK, { "stroke-dasharray": "3 3" }),
        Object.entries(sizes)
          .reverse()
          .map(([key, one]) => curve(one.curve, key)),
        Object.entries(sizes)
          .reverse()
          .map(([key, one]) =>
            svg("circle", {
              cx: x(one.at),
              cy: level,
              r: key === "best" ? 6 : 4,
              fill: LOOKS[key].stroke,
            }),
          ),
        label(right - 8, top + 18, "above 1 it says nothing", { "text-anchor": "end", ...HALO }),
        label(left + 8, level + 16, `δ = ${percent(delta)}`, {
          "text-anchor": "start",
          fill: INK,
          ...HALO,
        }),
      ];
    });
    const names = {
      best: `The best inequality here, by ${inequality}`,
      paper: ["2 · G(2n) · exp(−nε²/4), Eq. 1 of de Mello et al."],
      published: "Eq. 1 with their count as published: no guarantee",
    };
    put(
      this.sizes,
      Object.entries(sizes).map(([key, one]) => [
        sample(key),
        html("span", {}, names[key]),
        html("b", { class: `vc-${key}` }, one.samples),
      ]),
      sample("unbounded"),
      html("span", {}, `${best ? "Eq. 1" : "2 · G(2n) · exp(−nε²/4)"} if G(m) stays at 2ᵐ`),
      html("b", {}, "never"),
    );
  }
}

// ---- The page, which holds the scene and asks the library about it

const placeOf = (scene) => JSON.stringify([scene.class, scene.points, scene.window]);

class Page {
  // The host has `ask`, which takes a question to the library, and `keep`, which stores the scene.
  constructor(parent, host) {
    this.host = host;
    this.id = Math.random().toString(36).slice(2);
    this.serial = 0;
    this.flight = null; // the newest question, until it is answered
    this.others = {}; // the points that were left on the line, or in the plane
    this.board = new Board(this);
    this.sheet = new Sheet(this);
    this.growthView = new GrowthView(this);
    this.build();
    parent.append(this.element);
    this.watcher = new ResizeObserver(() => this.scene && this.resized());
    for (const part of [
      this.board.element,
      this.sheet.room,
      this.growthView.growth,
      this.growthView.chance,
    ]) {
      this.watcher.observe(part);
    }
  }

  build() {
    const choose = (text) => this.open({ ...this.scene, class: text });
    this.menu = html("select", { "aria-label": "Class", onchange: () => choose(this.menu.value) });
    this.typed = html("input", {
      "aria-label": "Name or formula of the class",
      placeholder: "y >= a*x^2 + b*x",
      maxlength: 2000,
      spellcheck: false,
      autocapitalize: "off",
      onkeydown: (event) => event.key === "Enter" && choose(this.typed.value),
    });
    const views = { shattering: "Shattering", growth: "Growth and samples" };
    this.tabs = Object.entries(views).map(([view, text]) => [
      view,
      button(text, () => this.change({ view })),
    ]);
    this.error = html("div", { class: "vc-error", role: "alert" });
    this.claim = html("p", { class: "vc-claim" });
    this.titles = range(3).map(() => html("h2"));
    this.removing = button("Remove", () => this.remove(this.removable));
    this.remark = html("p", { class: "vc-remark", role: "status" });
    this.finding = html("p", { class: "vc-finding", role: "status" });
    this.verdict = html("div", { class: "vc-verdict", role: "status" });
    this.bars = div("bars");
    this.key = div("key");
    this.command = html("code");
    const step = (at, sign, ...content) =>
      html(
        "section",
        {},
        html("span", { class: "vc-badge", "aria-hidden": true }, sign),
        this.titles[at],
        div("move", content),
      );
    this.shattering = div(
      "shattering",
      this.claim,
      div(
        "steps",
        step(
          0,
          "∃",
          html("p", {}, "1. You place the points: click, and drag."),
          div(
            "buttons",
            button("Add", () => this.add(this.board.roomiest())),
            this.removing,
            button("Largest shattered set", () => this.showLargest()),
          ),
        ),
        step(
          1,
          "∀",
          this.remark,
          div(
            "buttons",
            button("Play the adversary", () => this.playAdversary()),
          ),
        ),
        step(2, "∃", html("p", {}, "3. You answer, knowing the labels."), this.finding),
      ),
      div(
        "stage",
        this.board.element,
        div("side", div("summary", this.verdict, this.bars), this.sheet.element, this.key),
      ),
    );
    const copying = (text, content) => {
      const pressed = button(text, async () => {
        const done = navigator.clipboard?.writeText(content()) ?? Promise.reject();
        put(
          pressed,
          await done.then(
            () => "Copied",
            () => "Cannot copy",
          ),
        );
        setTimeout(() => put(pressed, text), 1500);
      });
      return pressed;
    };
    this.saving = [
      button("Save points.csv", () => this.savePoints(), "vc-save"),
      button("Save picture", () => this.savePicture(), "vc-save"),
    ];
    this.element = html(
      "div",
      { class: "vcdim", "data-view": "none", "aria-busy": true },
      div(
        "page",
        html(
          "header",
          {},
          html("h1", {}, "vcdim"),
          this.menu,
          html(
            "label",
            { class: "vc-typed" },
            html("span", {}, "or a formula"),
            this.typed,
            button("Use", () => choose(this.typed.value)),
          ),
          html(
            "nav",
            { "aria-label": "Views" },
            this.tabs.map(([, tab]) => tab),
          ),
        ),
        div("notice", this.error),
        this.shattering,
        this.growthView.element,
        html(
          "footer",
          {},
          this.command,
          div(
            "buttons",
            copying("Copy command", () => this.command.textContent),
            this.saving,
            this.host.link && copying("Copy link", () => this.host.link(this.scene)),
          ),
        ),
      ),
    );
  }

  get isLine() {
    return this.scene.window.length === 1;
  }

  get removable() {
    return Math.min(this.board.selected ?? Infinity, this.scene.points.length - 1);
  }

  frame(width, height) {
    return new Frame(this.scene.window, this.about.picture, width, height);
  }

  // -- Asking

  // Gives the answer, or null if the question failed or a newer one has replaced it.
  async ask(ask, scene, more) {
    const flight = (this.flight = { ask, asked: performance.now(), state: this.stateOf(scene) });
    if (ask !== "outlines") this.setBusy(true);
    const question = JSON.stringify({ page: this.id, serial: ++this.serial, ask, scene, ...more });
    const answer = await this.host.ask(question).catch((failure) => ({ error: failure.message }));
    if (this.flight !== flight) return null;
    this.flight = null;
    if (!answer.error) return answer;
    this.complain(answer.error);
    return null;
  }

  complain(message) {
    put(this.error, message);
    this.setBusy(false);
  }

  setBusy(isBusy) {
    set(this.element, { "aria-busy": isBusy });
    clearTimeout(this.lateness);
    if (isBusy) this.lateness = setTimeout(() => this.element.classList.add("vc-late"), PATIENCE);
    else this.element.classList.toggle("vc-late", false);
  }

  // All that the current view's answer depends on.
  stateOf(scene) {
    if (!scene) return null;
    return JSON.stringify(
      scene.view === "growth"
        ? [scene.class, scene.epsilon, scene.delta]
        : [placeOf(scene), scene.labels],
    );
  }

  // Asks for whatever the view still lacks, the large picture and the marks first.
  async catchUp() {
    clearTimeout(this.timer);
    const { scene, flight } = this,
      state = this.stateOf(scene),
      ask = scene.view === "growth" ? "guarantee" : "board";
    if (flight?.ask === ask) {
      if (flight.state === state) return;
      const wait = flight.asked + PATIENCE - performance.now();
      if (wait > 0) return void (this.timer = setTimeout(() => this.catchUp(), wait));
    }
    if (this.answered !== state || flight?.ask === ask) {
      const serial = this.serial + 1,
        answer = await this.ask(ask, scene);
      if (serial !== this.serial) return;
      this.answered = state;
      if (answer) put(this.error);
      if (ask === "guarantee") this.guarantee = answer && { ...answer, scene };
      else this.answer = answer && { ...answer, scene, place: placeOf(scene) };
      this.element.classList.toggle("vc-late", false);
      this.catchUp();
      return this.drawAnswer();
    }
    if (!flight || flight.ask === "outlines") this.setBusy(false);
    if (ask !== "board" || !this.answer || flight) return;
    this.timer = setTimeout(
      () => (this.isAdversaryDue ? this.playAdversary() : this.fillSheet()),
      this.board.drag ? REST : 0,
    );
  }

  async fillSheet() {
    const { scene, place } = this.answer,
      wanted = this.sheet.lacking(this.answer);
    this.sheet.element.dataset.complete = !wanted.length;
    const answer = wanted.length && !this.flight && (await this.ask("outlines", scene, { wanted }));
    if (!answer) return;
    this.sheet.take(answer.outlines, place);
    this.catchUp();
  }

  // Shows a scene once the library has checked it. A page that has none yet falls back to the first.
  async open(scene) {
    const serial = this.serial + 1,
      about = await this.ask("open", scene);
    if (!about) {
      if (!scene || serial !== this.serial) return;
      if (this.scene) return this.catchUp();
      const message = this.error.textContent;
      await this.open(null);
      return void (this.warning = `This link cannot be opened: ${message}`);
    }
    const [now, next] = [this.scene, about.scene].map((one) => one?.window.length);
    if (now && now !== next) {
      const { points, labels, window } = this.scene;
      this.others[now] = { points, labels, window };
      if (scene?.points === points) Object.assign(about.scene, this.others[next]);
    }
    this.about = about;
    this.drawMenu(about);
    this.reset(about.scene);
    this.warning = about.warning;
  }

  // -- Changing the scene

  reset(scene) {
    this.answer = this.guarantee = this.answered = null;
    this.sheet.members.clear();
    this.board.drag = this.board.selected = null;
    this.scene = scene;
    this.element.dataset.features = scene.window.length;
    this.element.dataset.view = scene.view;
    this.board.layOut();
    this.board.drawShape();
    this.change({});
  }

  change(changes, remark) {
    if (!this.scene) return;
    if (this.flight?.ask === "open" || this.flight?.ask === "largest") this.flight = null;
    this.scene = { ...this.scene, ...changes };
    this.said = remark;
    this.warning = null;
    this.isAdversaryDue = false;
    if (this.answer || this.guarantee) put(this.error);
    if (!this.board.drag) this.host.keep(this.scene);
    this.catchUp();
    this.drawScene();
  }

  move(at, point) {
    this.change({ points: this.scene.points.with(at, point) });
  }

  // A small picture may still be of the points before one was added or removed.
  load(labels) {
    if (labels.length === this.scene.points.length) this.change({ labels });
  }

  flip(at) {
    const labels = [...this.scene.labels];
    this.change({ labels: labels.with(at, labels[at] === "+" ? "-" : "+").join("") });
  }

  add(point) {
    const { points, labels } = this.scene,
      most = this.about.mostPoints;
    if (points.length >= most) return this.complain(`The page takes up to ${most} points.`);
    this.board.selected = null;
    this.sheet.members.clear();
    this.change({ points: [...points, point], labels: `${labels}-` });
  }

  remove(at) {
    const { points, labels } = this.scene;
    if (points.length === 1) return;
    this.board.selected = null;
    this.sheet.members.clear();
    this.change({
      points: points.toSpliced(at, 1),
      labels: labels.slice(0, at) + labels.slice(at + 1),
    });
  }

  async showLargest() {
    const found = await this.ask("largest", this.scene);
    if (!found) return this.catchUp();
    this.reset(found.scene);
    this.largest = { place: placeOf(found.scene), ...found.dimension };
  }

  // Each press takes the next labeling that the points lack.
  playAdversary() {
    this.isAdversaryDue = this.answered !== this.stateOf(this.scene);
    if (this.isAdversaryDue || !this.answer) return;
    const { marks } = this.answer,
      { order, size } = this.sheet;
    const after = order.indexOf(labelingOf(this.scene.labels)) + 1;
    const next = (mark) => [...order.slice(after), ...order].find((one) => marks[one] === mark);
    const [impossible, unfound] = [next("x"), next("?")],
      labeling = impossible ?? unfound;
    if (labeling === undefined)
      return this.change({}, ["yes", "The adversary has no move. You win."]);
    const remark =
      impossible === undefined
        ? ["open", "This is the adversary's best try."]
        : ["no", "The adversary wins with this labeling."];
    this.change({ labels: labelsOf(labeling, size) }, remark);
  }

  savePoints() {
    const rows = [this.isLine ? ["x"] : ["x", "y"], ...this.scene.points];
    download("points.csv", "text/csv", rows.map((row) => `${row.join(",")}\n`).join(""));
  }

  savePicture() {
    download(
      "picture.svg",
      "image/svg+xml",
      this.board.asFile(`${this.scene.class}: ${this.finding.textContent}`),
    );
  }

  // -- Drawing

  drawMenu({ menu, key, scene }) {
    const groups = Object.entries(menu).map(([label, classes]) =>
      html(
        "optgroup",
        { label },
        Object.entries(classes).map(([value, [title]]) => html("option", { value }, title)),
      ),
    );
    put(this.menu, !key && html("option", { value: scene.class }, "Your own class"), groups);
    this.menu.value = key || scene.class;
    this.typed.value = key && !key.startsWith("{") ? "" : scene.class;
  }

  resized() {
    this.board.layOut();
    this.sheet.layOut();
    this.drawScene();
    this.drawAnswer();
  }

  drawScene() {
    const { scene } = this;
    set(this.element, { "data-view": scene.view });
    for (const [view, tab] of this.tabs) set(tab, { "aria-pressed": view === scene.view });
    if (scene.view === "growth") return this.growthView.drawSliders(scene);
    this.board.drawDots();
    this.drawSteps();
  }

  drawSteps() {
    const size = this.scene.points.length,
      loud = (word) => html("em", {}, word);
    put(
      this.claim,
      "To show that the VC dimension is ",
      strong(`at least ${size}`),
      ", win this game in three moves:",
    );
    put(this.titles[0], "Find ", loud("some"), ` set of ${counted(size, "point")},`);
    put(this.titles[1], "so that for ", loud("every"), " labeling");
    put(this.titles[2], loud("some"), ` ${this.about.noun} fits.`);
    put(this.removing, `Remove ${letter(this.removable)}`).disabled = size === 1;
    const [mood, text] = this.said ?? [];
    set(put(this.remark, text ? strong(text) : "2. An adversary labels them: click a point."), {
      "data-mood": mood ?? "",
    });
  }

  drawAnswer() {
    const {
        answer,
        guarantee,
        about: { noun },
      } = this,
      isGrowth = this.scene.view === "growth";
    if (this.warning) put(this.error, this.warning);
    const words = (isGrowth ? guarantee : answer)?.command.split(" ");
    put(
      this.command,
      words?.map((word, at) => [at && " ", html("span", {}, word)]),
    );
    set(this.growthView.element, { "data-ready": Boolean(guarantee) });
    if (isGrowth) return guarantee && this.growthView.draw(guarantee, noun);
    this.board.drawShape();
    this.board.drawDots();
    if (answer) {
      const say = (element, [mood, head, rest], headTag, restTag) =>
        set(put(element, html(headTag, {}, head), " ", html(restTag, {}, rest)), {
          "data-mood": mood,
        });
      const words = verdict(answer, noun);
      if (this.largest?.place === answer.place && words[0] === "yes")
        words[2] = largestInWords(this.largest, answer.scene.points.length);
      say(this.verdict, words, "h2", "p");
      say(this.finding, finding(answer, noun), "strong", "span");
      put(this.bars, bars(answer));
      const marks = Object.entries(MARKS).filter(
        ([sign]) => sign !== "+" && answer.marks.includes(sign),
      );
      put(
        this.key,
        html("span", {}, "Click a labeling to load it."),
        marks.map(([, mark]) => html("span", { "data-mark": mark }, mark)),
      );
    } else [this.verdict, this.finding, this.bars, this.key].forEach((part) => put(part));
    this.sheet.element.dataset.complete =
      Boolean(answer) &&
      this.sheet.size === answer.scene.points.length &&
      !this.sheet.lacking(answer).length;
    this.sheet.draw();
  }
}

function largestInWords(dimension, size) {
  const known = ["The VC dimension is ", strong(dimensionInWords(dimension))];
  if (dimension.infinite)
    return [known, ": there are shattered sets of every size, so none is largest."];
  if (dimension.upper === String(size))
    return [
      known,
      ": some set of ",
      `${size} is shattered, and `,
      strong("no"),
      ` set of ${size + 1} is.`,
    ];
  return [
    known,
    dimension.lower === String(size)
      ? ". No larger shattered set is known."
      : `. The page shows only ${size} points.`,
  ];
}

// ---- The two hosts

function renderWidget({ model, el }) {
  const waiting = new Map(),
    own = Math.random().toString(36).slice(2);
  let asked = 0,
    kept = null;
  const page = new Page(el, {
    ask: (question) =>
      new Promise((resolve) => {
        const from = `${own}-${++asked}`;
        waiting.set(from, resolve);
        model.send({ from, question });
      }),
    keep(scene) {
      kept = toLink(scene);
      if (kept === toLink(model.get("_scene"))) return;
      model.set("_scene", scene);
      model.save_changes();
    },
  });
  // A notebook would take the keys for its own commands. Jupyter asks the focused element itself.
  el.addEventListener("focusin", ({ target }) =>
    set(target, { "data-lm-suppress-shortcuts": true }),
  );
  el.addEventListener("keydown", (event) => event.stopPropagation());
  const answered = ({ to, answer }) => {
    waiting.get(to)?.(JSON.parse(answer));
    waiting.delete(to);
  };
  const changed = () => toLink(model.get("_scene")) !== kept && page.open(model.get("_scene"));
  model.on("msg:custom", answered);
  model.on("change:_scene", changed);
  changed();
  return () => {
    model.off("msg:custom", answered);
    model.off("change:_scene", changed);
    page.watcher.disconnect();
  };
}

function renderAlone(body) {
  const link = (scene) => `${location.origin}/#${toLink(scene)}`;
  const page = new Page(body, {
    async ask(question) {
      const request = {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: question,
      };
      const response = await fetch("ask", request).catch(() => {
        throw new Error(
          "vcdim does not answer. Start `vcdim explore` again, and reload this page.",
        );
      });
      if (!response.ok) throw new Error(`vcdim refused the request: ${response.statusText}`);
      return response.json();
    },
    // Browsers limit how often the address may change, which a held key would pass.
    keep(scene) {
      this.newest = scene;
      if (this.timer) return;
      history.replaceState(null, "", link(scene));
      this.timer = setTimeout(() => {
        this.timer = null;
        if (this.newest !== scene) this.keep(this.newest);
      }, 350);
    },
    link,
  });
  const follow = () => {
    let scene = null;
    try {
      scene = location.hash.length > 1 ? fromLink(location.hash.slice(1)) : null;
    } catch {
      scene = { class: location.hash }; // the library then says that this names no class
    }
    page.open(scene);
  };
  addEventListener("hashchange", follow);
  follow();
}

if (document.body?.classList.contains("vcdim-alone")) renderAlone(document.body);

export default { render: renderWidget };
