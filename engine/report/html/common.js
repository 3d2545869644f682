'use strict';

// Worst first. Each has a mark, so that colour is never the only sign.
const KINDS = {
  failed: { mark: '✕', label: 'failed' },
  known: { mark: '!', label: 'known issue' },
  mended: { mark: '+', label: 'passed, though listed as known' },
  passed: { mark: '✓', label: 'passed' },
  skipped: { mark: '–', label: 'skipped' },
};

// The only way that content reaches the page: strings become text nodes, never markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) {
    if (child) node.append(child);
  }
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function worstCase(cases) {
  for (const kind in KINDS) {
    const found = cases.find((result) => result.kind === kind);
    if (found) return found;
  }
  return undefined;
}

// "axis=value" for each axis.
function axisPairs(result) {
  const pairs = [];
  for (let i = 0; i < result.axes.length; i += 2) pairs.push(`${result.axes[i]}=${result.axes[i + 1]}`);
  return pairs;
}

function caseName(result) {
  const pairs = axisPairs(result);
  if (result.target) pairs.unshift(`target=${result.target}`);
  return pairs.length ? `${result.test} [${pairs.join(' ')}]` : result.test;
}

// Draws a page of items into `parent`, and gives a button for the next page.
function showInPages(parent, items, pageSize, draw) {
  let shown = 0;
  const more = element('button', { className: 'more', onclick: showPage });
  function showPage() {
    for (const item of items.slice(shown, shown + pageSize)) parent.append(draw(item));
    shown += pageSize;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString('en')} left)`;
  }
  showPage();
  return more;
}

// A section that is drawn when it is first opened.
function foldable(summary, drawBody, open = false) {
  const node = element('details', { open }, element('summary', {}, summary));
  if (open) node.append(drawBody());
  else node.addEventListener('toggle', () => node.append(drawBody()), { once: true });
  return node;
}

function linkOrText(url) {
  return /^https?:\/\//.test(url) ? element('a', { href: url, rel: 'noreferrer' }, url) : url;
}

function caseDetail(result) {
  const rows = ['reason', 'message', 'detail', 'at', 'rerun', 'url', 'artifacts', 'output']
    .filter((key) => result[key])
    .map((key) => [
      element('dt', {}, key),
      element('dd', { className: key }, key === 'url' ? linkOrText(result.url) : result[key]),
    ]);
  return element('div', { className: 'detail' },
    element('p', {},
      element('span', { className: `chip ${result.kind}` }, KINDS[result.kind].label), ' ', caseName(result)),
    element('dl', {}, rows));
}
