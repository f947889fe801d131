var lines = [];

function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
lines.push("fibonacci " + fibonacci(18));

var words = "the quick brown fox jumps over the lazy dog".split(/\s+/);
var lengths = {};
words.forEach(function (word) { lengths[word] = word.length; });
lines.push(JSON.stringify(JSON.parse(JSON.stringify(lengths))));
lines.push(words.sort().join("-").replace(/([aeiou])/g, "<$1>").toUpperCase());

try {
  null.member;
} catch (error) {
  lines.push("caught " + error.name);
} finally {
  lines.push("finally");
}

lines.push([Math.sqrt(2), Math.pow(1.5, 10), Math.atan2(1, 3), 1e21 / 3, (255).toString(2)].join());
lines.push(new Date(86400000 * 365).toISOString());
lines.push(Duktape.enc("base64", new Uint8Array([1, 2, 3, 250])));

var nodes = null;
for (var i = 0; i < 2000; i++) nodes = { value: i, next: i % 100 ? nodes : null };
Duktape.gc();
lines.push("last node " + nodes.value);

lines.join("\n");
