// A compute-heavy script for Rhino: closures, objects, arrays, strings, regular expressions and floating point.

function sieve(limit) {
    var composite = [], primes = [];
    for (var n = 2; n < limit; n++) {
        if (composite[n]) continue;
        primes.push(n);
        for (var multiple = n * n; multiple < limit; multiple += n) composite[multiple] = true;
    }
    return primes;
}

function generator(seed) {
    return function () { return seed = seed * 16807 % 2147483647; };
}

function Tree(key) { this.key = key; this.left = this.right = null; }
Tree.prototype.add = function (key) {
    var side = key < this.key ? "left" : "right";
    if (this[side]) this[side].add(key); else this[side] = new Tree(key);
};
Tree.prototype.height = function () {
    return 1 + Math.max(this.left ? this.left.height() : 0, this.right ? this.right.height() : 0);
};

function escapes(x, y) {
    for (var re = 0, im = 0, step = 0; step < 100 && re * re + im * im < 4; step++) {
        var next = re * re - im * im + x;
        im = 2 * re * im + y;
        re = next;
    }
    return step;
}

var primes = sieve(100000);
print("primes", primes.length, primes.reduce(function (sum, prime) { return sum + 1 / prime; }, 0));

var random = generator(42), tree = new Tree(random()), words = [];
for (var i = 0; i < 10000; i++) {
    tree.add(random());
    words.push((random() % 5000).toString(36));
}
print("height", tree.height());

var counts = {};
words.sort().join(" ").replace(/\b(\w)\w*\1\b/g, function (word, letter) { counts[letter] = (counts[letter] || 0) + 1; });
print(JSON.stringify(counts));

var steps = 0;
for (var y = -1; y < 1; y += 0.02) for (var x = -2; x < 1; x += 0.02) steps += escapes(x, y);
print("steps", steps, Math.sqrt(steps).toFixed(9), new java.math.BigInteger("" + steps).pow(9));

try {
    tree.missing();
} catch (error) {
    print(error);
}
