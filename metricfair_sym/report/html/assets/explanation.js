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
