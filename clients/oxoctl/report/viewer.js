// Steps through the games of a report. report-games.c writes their data, and viewer.html has the
// elements. What a user or a bot wrote is only ever set as textContent.
//
// The address says what is shown: #pairing-1-3 is a cell of the cross table, and #game-12 a game.
'use strict';

const SVG = 'http://www.w3.org/2000/svg';
const CELL = 36; // a board's lengths are in the units of its viewBox
const MARGIN = 26;
const PLOT_HEIGHT = 150;
const PLOT_PADDING = 8;
const LETTERS = 26;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const games = data.games.sort((a, b) => a.record.id - b.record.id);
const crossRows = Array.from(byId('cross').rows).slice(1);
const players = crossRows.map((row) => row.cells[1].textContent);
const shown = {game: null, ply: 0, pairing: null};

function add(parent, name, text, className) {
  const element = parent.appendChild(document.createElement(name));
  element.textContent = text;
  if (className)
    element.className = className;
  return element;
}

function draw(parent, name, attributes, text) {
  const element = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes))
    element.setAttribute(key, value);
  if (text !== undefined)
    element.textContent = text;
  return element;
}

function makeLink(element, address) {
  const text = element.textContent;
  element.textContent = '';
  add(element, 'a', text).href = address;
}

// Games as data.

function columnName(column) {
  const letter = (index) => String.fromCharCode('a'.charCodeAt(0) + index);
  return (column >= LETTERS ? letter(Math.floor(column / LETTERS) - 1) : '') +
    letter(column % LETTERS);
}

function cellIndex(name) {
  const [, letters, row] = /^([a-z]+)(\d+)$/.exec(name);
  const column = Array.from(letters).reduce((sum, c) => sum * LETTERS + parseInt(c, 36) - 9, 0);
  return (Number(row) - 1) * data.columns + column - 1;
}

function movesOf(record) {
  const names = record.moves === '' ? [] : record.moves.split(' ');
  return names.map((name, i) => ({
    name,
    cell: cellIndex(name),
    mark: record.marks ? record.marks[i] : 'XO'[i % 2],
    time: record.times ? record.times[i] : 0,
    given: i < (record.opening || 0),
    ...(record.evaluations ? record.evaluations[i] : {}),
  }));
}

// A map from a cell's index to its mark.
function boardAfter(game, ply) {
  const board = new Map();
  if (!game.changes) {
    game.moves.slice(0, ply).forEach((move) => board.set(move.cell, move.mark));
    return board;
  }
  for (const change of game.changes.slice(0, ply + 1).join(' ').split(' ').filter(Boolean)) {
    if (change.endsWith('.'))
      board.delete(parseInt(change, 10));
    else
      board.set(parseInt(change, 10), change.slice(-1));
  }
  return board;
}

function pairingOf(first, second) {
  return `pairing-${Math.min(first, second) + 1}-${Math.max(first, second) + 1}`;
}

function scoreText(move) {
  if (move.mate)
    return `${move.mate > 0 ? '+' : '−'}M${Math.abs(move.mate)}`;
  if (move.score === undefined)
    return '';
  const size = Math.abs(move.score);
  const sign = move.score > 0 ? '+' : '−';
  return size === 0 ? '0' : sign + (size >= 1000 ? Math.round(size) : Number(size.toPrecision(3)));
}

function resultText(record) {
  if (record.winner === '')
    return `Drawn (${record.reason})`;
  return `${record[record.winner.toLowerCase()]} won as ${record.winner} (${record.reason})`;
}

// The board.

const centreX = (cell) => MARGIN + (cell % data.columns + 0.5) * CELL;
const centreY = (cell) => MARGIN + (Math.floor(cell / data.columns) + 0.5) * CELL;

function gridPath(rowStep, columnStep) {
  let path = '';
  for (let row = 0; row <= data.rows; row += rowStep)
    path += `M${MARGIN} ${MARGIN + row * CELL}h${data.columns * CELL}`;
  for (let column = 0; column <= data.columns; column += columnStep)
    path += `M${MARGIN + column * CELL} ${MARGIN}v${data.rows * CELL}`;
  return path;
}

function drawEmptyBoard() {
  const svg = byId('board');
  const width = MARGIN + data.columns * CELL + MARGIN / 2;
  const height = MARGIN + data.rows * CELL + MARGIN / 2;

  svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  svg.style.maxWidth = `${2 * width}px`;
  draw(svg, 'rect', {class: 'wood', width, height, rx: 6});
  draw(svg, 'path', {class: 'lines', d: gridPath(1, 1)});
  draw(svg, 'path', {class: 'lines blocks', d: gridPath(...data.block)});
  for (let column = 0; column < data.columns; column++)
    draw(svg, 'text', {x: centreX(column), y: MARGIN / 2}, columnName(column));
  for (let row = 0; row < data.rows; row++)
    draw(svg, 'text', {x: MARGIN / 2, y: centreY(row * data.columns)}, row + 1);
  draw(svg, 'g', {id: 'stones'});
}

function drawStones() {
  const {game, ply} = shown;
  const stones = byId('stones');
  const numbers = new Map(game.moves.slice(0, ply).map((move, i) => [move.cell, i + 1]));

  stones.replaceChildren();
  for (const [cell, mark] of boardAfter(game, ply)) {
    const stone = draw(stones, 'g', {class: mark});
    const isOnLine = ply === game.moves.length && game.line.includes(cell);

    stone.classList.toggle('marked', isOnLine || numbers.get(cell) === ply);
    draw(stone, 'circle', {cx: centreX(cell), cy: centreY(cell), r: CELL / 2 - 3});
    draw(stone, 'text', {x: centreX(cell), y: centreY(cell)}, numbers.get(cell) || '');
  }
  byId('board').setAttribute('aria-label', `The board after ${ply} moves`);
}

// The plot. Up is good for X, whichever side gave the score.

// The score of an even position. Some bots give their chances, from 0 to 1 or as a percentage.
function levelOf(scores) {
  if (scores.every(Number.isInteger) || scores.some((score) => score < 0))
    return 0;
  const highest = Math.max(...scores);
  if (highest <= 1)
    return 0.5;
  return highest <= 100 ? 50 : 0;
}

// Returns a function from a side's move to its height, from -1 to 1. Large scores are pressed
// together, so that a few of them do not flatten the rest.
function scaleFor(moves) {
  const scores = moves.filter((move) => !move.mate).map((move) => move.score);
  const level = levelOf(scores);
  const sizes = scores.map(Math.abs).filter(Boolean).sort((a, b) => a - b);
  const usual = sizes[Math.floor((sizes.length - 1) / 4)] || 1;
  const top = Math.asinh(Math.max(...sizes, 8 * usual) / usual);

  return (move) => {
    if (move.mate)
      return Math.sign(move.mate);
    return level > 0 ? move.score / level - 1 : 0.9 * Math.asinh(move.score / usual) / top;
  };
}

function plotX(ply) {
  const width = byId('scores').viewBox.baseVal.width - 2 * PLOT_PADDING;
  return PLOT_PADDING + width * ply / Math.max(shown.game.moves.length, 1);
}

function drawScores(svg, mark) {
  const isScored = (move) => move.mark === mark && (move.mate || move.score !== undefined);
  const heightOf = scaleFor(shown.game.moves.filter(isScored));
  const reach = (PLOT_HEIGHT / 2 - PLOT_PADDING) * (mark === 'X' ? -1 : 1);
  const group = draw(svg, 'g', {class: mark});
  const points = [];

  shown.game.moves.forEach((move, i) => {
    if (isScored(move))
      points.push([plotX(i + 1), PLOT_HEIGHT / 2 + reach * heightOf(move)]);
  });
  draw(group, 'polyline', {points: points.join(' ')});
  points.forEach(([cx, cy]) => draw(group, 'circle', {cx, cy, r: 2}));
  return points.length > 0;
}

function drawPlot() {
  const svg = byId('scores');
  const width = byId('viewer').clientWidth;

  svg.replaceChildren();
  svg.setAttribute('viewBox', `0 0 ${width} ${PLOT_HEIGHT}`);
  draw(svg, 'line', {class: 'bound', x2: width, y1: PLOT_HEIGHT / 2, y2: PLOT_HEIGHT / 2});
  draw(svg, 'text', {class: 'tick', x: PLOT_PADDING, y: 18}, 'X is ahead');
  draw(svg, 'text', {class: 'tick', x: PLOT_PADDING, y: PLOT_HEIGHT - 10}, 'O is ahead');
  draw(svg, 'line', {id: 'now', y2: PLOT_HEIGHT});

  const hasScores = ['X', 'O'].map((mark) => drawScores(svg, mark)).includes(true);
  svg.style.display = hasScores ? '' : 'none';
  byId('legend').hidden = !hasScores;
}

// Showing a move, a game and a pairing.

// Scrolls a list alone, and not the page.
function reveal(item, list) {
  const above = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  list.scrollTop += above - (list.clientHeight - item.offsetHeight) / 2;
}

function choose(list, item) {
  list.querySelectorAll('[aria-current]').forEach((old) => old.removeAttribute('aria-current'));
  if (!item)
    return;
  item.setAttribute('aria-current', 'true');
  reveal(item, list);
}

function describeThought(move) {
  const thought = byId('thought');

  thought.replaceChildren();
  if (!move)
    return;
  add(thought, 'b', `${shown.ply}. ${move.mark} ${move.name} `);
  add(thought, 'span', [
    move.given ? 'from the opening' : '',
    move.nodes ? `${move.nodes.toLocaleString('en')} nodes` : '',
    move.pv ? `expecting ${move.pv}` : '',
  ].filter(Boolean).join(', '));
  if (move.comment)
    add(thought, 'q', move.comment);
}

function showPly(wanted) {
  const moves = shown.game.moves;

  shown.ply = Math.max(0, Math.min(wanted, moves.length));
  byId('slider').value = shown.ply;
  drawStones();
  for (const end of ['x1', 'x2'])
    byId('now').setAttribute(end, plotX(shown.ply));
  choose(byId('moves'), byId('moves').querySelector('tbody').rows[shown.ply - 1]);
  describeThought(moves[shown.ply - 1]);
}

function listMoves(moves) {
  const body = byId('moves').querySelector('tbody');

  body.replaceChildren();
  moves.forEach((move, i) => {
    const row = body.insertRow();

    add(row, 'td', i + 1);
    add(row, 'td', `${move.mark} ${move.name}`, 'name');
    add(row, 'td', scoreText(move));
    add(row, 'td', move.depth || '');
    add(row, 'td', move.given ? '' : move.time);
    row.onclick = () => showPly(i + 1);
  });
}

function showGame(game) {
  const record = game.record;

  shown.game = game;
  game.moves = game.moves || movesOf(record);
  byId('title').textContent = `Game ${record.id}: ${record.x} (X) against ${record.o} (O)`;
  byId('result').textContent =
    `${resultText(record)} after ${game.moves.length} moves. It is number ${record.number} of the match.` +
    (record.choices ? ` ${record.opener} set the first stones, and the choices were: ${record.choices}.` : '');
  byId('detail').textContent = record.detail || '';
  byId('detail').hidden = !record.detail;
  byId('slider').max = game.moves.length;
  listMoves(game.moves);
  drawPlot();
  choose(byId('list'), game.item);
  showPly(game.moves.length);
}

// An empty name is for all pairings. Returns the games that are then listed.
function showPairing(pairing) {
  const listed = games.filter((game) => pairing === '' || game.pairing === pairing);

  shown.pairing = pairing;
  byId('pairing').value = pairing;
  byId('list').replaceChildren(...listed.map((game) => game.item));
  return listed;
}

function followAddress() {
  const name = location.hash.slice(1);
  const game = games.find((each) => name === `game-${each.record.id}`);

  if (game) {
    if (shown.pairing !== '' && shown.pairing !== game.pairing)
      showPairing(game.pairing);
    showGame(game);
  } else if (games.some((each) => each.pairing === name)) {
    showGame(showPairing(name)[0]);
  } else {
    return;
  }
  byId('viewer').scrollIntoView({block: 'nearest'});
}

// Setting up.

function indexGames() {
  const places = new Map(players.map((name, place) => [name, place]));
  const pairings = new Map();

  for (const game of games) {
    const record = game.record;
    const [first, second] = [places.get(record.x), places.get(record.o)].sort((a, b) => a - b);

    game.pairing = pairingOf(first, second);
    game.item = document.createElement('li');
    add(game.item, 'a', `${record.id}. ${record.x} – ${record.o}: ${resultText(record)}`).href =
      `#game-${record.id}`;
    pairings.set(game.pairing, [first, second]);
  }
  return Array.from(pairings.values()).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

function linkPairings(pairings) {
  const FIRST_SCORE_COLUMN = 2;

  add(byId('pairing'), 'option', 'All').value = '';
  for (const [first, second] of pairings) {
    const name = pairingOf(first, second);

    add(byId('pairing'), 'option', `${players[first]} – ${players[second]}`).value = name;
    makeLink(crossRows[first].cells[FIRST_SCORE_COLUMN + second], `#${name}`);
    makeLink(crossRows[second].cells[FIRST_SCORE_COLUMN + first], `#${name}`);
  }
}

function linkForfeits() {
  const ids = new Set(games.map((game) => String(game.record.id)));

  for (const element of document.querySelectorAll('.game-id'))
    if (ids.has(element.textContent))
      makeLink(element, `#game-${element.textContent}`);
}

function onKey(event) {
  const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];

  if (!step || event.altKey || event.target.matches('input, select'))
    return;
  event.preventDefault();
  showPly(shown.ply + step);
}

// A link to where the address already is must still lead there.
function onClick(event) {
  if (event.target.matches('a') && event.target.hash === location.hash)
    followAddress();
}

function onPlotClick(event) {
  const offset = event.clientX - byId('scores').getBoundingClientRect().left;
  showPly(Math.round((offset - plotX(0)) / (plotX(1) - plotX(0))));
}

function listen() {
  byId('first').onclick = () => showPly(0);
  byId('back').onclick = () => showPly(shown.ply - 1);
  byId('forward').onclick = () => showPly(shown.ply + 1);
  byId('last').onclick = () => showPly(Infinity);
  byId('slider').oninput = (event) => showPly(Number(event.target.value));
  byId('pairing').onchange = (event) => showGame(showPairing(event.target.value)[0]);
  byId('scores').onclick = onPlotClick;
  document.onkeydown = onKey;
  document.onclick = onClick;
  window.onhashchange = followAddress;
  window.onresize = () => {
    drawPlot();
    showPly(shown.ply);
  };
}

if (games.length > 0) {
  byId('viewer').hidden = false;
  linkPairings(indexGames());
  linkForfeits();
  drawEmptyBoard();
  listen();
  showGame(showPairing('')[0]);
  followAddress();
}
