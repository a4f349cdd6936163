// Where the overview was scrolled to. A browser would restore that while the overview is still hidden, and so lose it.

history.scrollRestoration = "manual";
let overviewScroll = 0;

// Each entry of the history has its own, for Back and for a reload.
function rememberScroll() {
  if (byId("overview").hidden || placeAt(location.hash)) return;
  overviewScroll = scrollY;
  history.replaceState({ scroll: scrollY }, "");
}

function restoreScroll() {
  const section = byId(location.hash.slice(1));
  if (history.state?.scroll !== undefined) scrollTo(0, history.state.scroll);
  else if (section && section !== byId("overview")) section.scrollIntoView();
  else scrollTo(0, overviewScroll);
}

addEventListener("scrollend", rememberScroll);
addEventListener("click", rememberScroll, { capture: true });
