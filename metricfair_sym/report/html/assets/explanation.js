for (const button of document.querySelectorAll("button.unfold")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const open = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", open);
    for (const each of button.closest("article").querySelectorAll("details")) each.open = open;
  });
}

// In a graph, the result under the pointer or the focus lights up its arrows and its neighbours.
for (const graph of document.querySelectorAll("svg.graph")) {
  const light = (event) => {
    const leaving = event.type.endsWith("out");
    const key = leaving ? undefined : event.target.closest("[data-node]")?.dataset.node;
    const near = new Set([key]);
    for (const edge of graph.querySelectorAll("[data-ends]")) {
      const ends = edge.dataset.ends.split(" ");
      if (edge.classList.toggle("lit", ends.includes(key))) ends.forEach((end) => near.add(end));
    }
    for (const node of graph.querySelectorAll("[data-node]")) {
      node.classList.toggle("lit", near.has(node.dataset.node));
    }
    graph.classList.toggle("focused", key !== undefined);
  };
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
    graph.addEventListener(type, light);
  }
}

// A link shows what it leads to: the folds around it open, and so does its own proof or reason.
function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  const own = target.querySelector(":scope > details.proof, li:scope > details") ?? target;
  for (let fold = own.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target.scrollIntoView();
}
addEventListener("hashchange", reveal);

// A large page holds what is folded away as one compressed list, in the order of its places.
async function unpack(store) {
  const bytes = Uint8Array.from(atob(store.value), (each) => each.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const folds = await new Response(stream).json();
  document.querySelectorAll("[data-fold]").forEach((place, at) => (place.outerHTML = folds[at]));
  store.remove();
}
Promise.all([...document.querySelectorAll("#folds")].map(unpack)).then(reveal);
