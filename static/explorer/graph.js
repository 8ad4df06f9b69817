// Lays out the nodes and lines that the server drew, with d3-force. Each node is an ordinary link.

const svg = document.getElementById("graph");
const MARGIN = 24;
const SCALES = { least: 0.3, readable: 0.65, fitted: 1.15, most: 3 };
const DRAG_PIXELS = 4;

function measure(element) {
  const isName = element.matches(".pill");
  const width = element.querySelector("text").getComputedTextLength() + (isName ? 22 : 4);
  const height = isName ? 26 : 34;
  setAll(element.querySelector("rect"), { x: -width / 2, y: -height / 2, width, height });
  // Lines meet a memory at its dot, which is above its words.
  return { id: element.dataset.node, element, width, height, anchor: isName ? 0 : -9 };
}

function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

// d3 keeps circles apart, and these labels are wide and flat.
function keepApart(nodes) {
  nodes.forEach((a, index) => {
    for (const b of nodes.slice(index + 1)) {
      const overlap = {
        x: (a.width + b.width) / 2 + 10 - Math.abs(a.x - b.x),
        y: (a.height + b.height) / 2 + 8 - Math.abs(a.y - b.y),
      };
      if (overlap.x <= 0 || overlap.y <= 0) continue;
      const axis = overlap.x < overlap.y ? "x" : "y";
      const push = (overlap[axis] / 2) * (a[axis] < b[axis] ? -1 : 1);
      a[axis] += push;
      b[axis] -= push;
    }
  });
}

class Picture {
  nodes = [...svg.querySelectorAll(".node")].map(measure);
  links = [...svg.querySelectorAll("line")].map((element) => ({ element, ...element.dataset }));
  view = { x: 0, y: 0, scale: 1 };

  constructor() {
    const wideness = svg.clientWidth / svg.clientHeight;
    this.simulation = d3
      .forceSimulation(this.nodes)
      .force("links", d3.forceLink(this.links).id((node) => node.id).distance(70))
      .force("charge", d3.forceManyBody().strength(-330))
      .force("x", d3.forceX().strength(0.1 / wideness))
      .force("y", d3.forceY().strength(0.06 * wideness))
      .stop();
    // Settled before it is shown, so nothing moves until it is dragged. Labels part last, or they would trap each other.
    this.simulation.tick(150).force("apart", () => keepApart(this.nodes)).alpha(0.3).tick(200);
    this.simulation.on("tick", () => this.draw());
    this.fit(SCALES.readable);
  }

  draw() {
    const { x, y, scale } = this.view;
    const centre = `${svg.clientWidth / 2} ${svg.clientHeight / 2}`;
    setAll(svg.firstElementChild, { transform: `translate(${centre}) scale(${scale}) translate(${-x} ${-y})` });
    for (const node of this.nodes) setAll(node.element, { transform: `translate(${node.x} ${node.y})` });
    for (const { element, source, target } of this.links) {
      setAll(element, { x1: source.x, y1: source.y, x2: target.x, y2: target.y + target.anchor });
    }
  }

  fit(least = SCALES.least) {
    const scales = [["x", "width", svg.clientWidth], ["y", "height", svg.clientHeight]].map(([axis, size, room]) => {
      const edges = this.nodes.flatMap((node) => [node[axis] - node[size] / 2, node[axis] + node[size] / 2]);
      this.view[axis] = (Math.min(...edges) + Math.max(...edges)) / 2;
      return (room - 2 * MARGIN) / (Math.max(...edges) - Math.min(...edges));
    });
    this.view.scale = Math.max(least, Math.min(SCALES.fitted, ...scales));
    this.draw();
  }

  zoom(factor) {
    this.view.scale = Math.max(SCALES.least, Math.min(SCALES.most, this.view.scale * factor));
    this.draw();
  }

  nodeAt(target) {
    return this.nodes.find((node) => node.element.contains(target));
  }

  bringOut(node) {
    const touching = this.links.filter(({ source, target }) => source === node || target === node);
    const near = new Set([node, ...touching, ...touching.flatMap(({ source, target }) => [source, target])]);
    for (const part of [...this.nodes, ...this.links]) part.element.classList.toggle("faint", !!node && !near.has(part));
  }

  move(node, across, down) {
    const [x, y] = [across / this.view.scale, down / this.view.scale];
    if (node) {
      Object.assign(node, { fx: (node.fx ?? node.x) + x, fy: (node.fy ?? node.y) + y });
      this.simulation.alpha(0.15).restart();
    } else {
      this.view.x -= x;
      this.view.y -= y;
      this.draw();
    }
  }
}

function followPointing(picture) {
  const caption = document.getElementById("pointed");
  const advice = caption.textContent;
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
    svg.parentElement.addEventListener(type, ({ target }) => {
      const node = type.endsWith("out") ? undefined : picture.nodeAt(target);
      picture.bringOut(node);
      caption.textContent = node?.element.ariaLabel ?? advice;
    });
  }
}

function followDragging(picture) {
  let drag = null;
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", ({ target, x, y }) => (drag = { node: picture.nodeAt(target), x, y }));
  svg.addEventListener("pointermove", ({ x, y, buttons, pointerId }) => {
    if (!buttons) drag = null;
    if (!drag || (!svg.hasPointerCapture(pointerId) && Math.hypot(x - drag.x, y - drag.y) < DRAG_PIXELS)) return;
    // With the pointer captured, the click that ends a drag goes to the picture and follows no link.
    svg.setPointerCapture(pointerId);
    picture.move(drag.node, x - drag.x, y - drag.y);
    Object.assign(drag, { x, y });
  });
}

function followZooming(picture) {
  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => (button.dataset.zoom ? picture.zoom(+button.dataset.zoom) : picture.fit()));
  }
  // A bare wheel scrolls the page. A pinch on a touchpad arrives with Ctrl.
  const onWheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    picture.zoom(event.deltaY < 0 ? 1.08 : 0.92);
  };
  svg.addEventListener("wheel", onWheel, { passive: false });
  window.addEventListener("resize", () => picture.draw());
}

if (svg) {
  const picture = new Picture();
  for (const follow of [followPointing, followDragging, followZooming]) follow(picture);
}
