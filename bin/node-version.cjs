// On an older Node, the first sign would be a syntax error or a missing function, far from its cause.
const needed = Number(/\d+/.exec(require('../package.json').engines.node));

if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`Freshet needs Node ${needed} or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}
