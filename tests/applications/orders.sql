-- An in-memory workload for H2: indexes, joins, grouping, windows, recursion and a transaction that is rolled back.
CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(20) UNIQUE, region INT);
CREATE TABLE purchase(id INT PRIMARY KEY, customer INT REFERENCES customer, price DECIMAL(9, 2), bought DATE);
INSERT INTO customer SELECT x, 'customer ' || x, MOD(x * 31, 7) FROM SYSTEM_RANGE(1, 300);
INSERT INTO purchase
    SELECT x, 1 + MOD(x * x * 13 + x, 300), MOD(x * 7919, 50000) / 100.0, DATEADD(DAY, MOD(x * 17, 700), DATE '2020-01-01')
    FROM SYSTEM_RANGE(1, 10000);
CREATE INDEX by_date ON purchase(bought);

SELECT region, COUNT(*), SUM(price), MEDIAN(price), COUNT(DISTINCT customer)
    FROM purchase JOIN customer ON customer = customer.id GROUP BY region ORDER BY region;
SELECT name, total, RANK() OVER (ORDER BY total DESC) place
    FROM (SELECT customer, SUM(price) total FROM purchase GROUP BY customer) JOIN customer ON customer = id
    ORDER BY place, name LIMIT 5;
SELECT EXTRACT(QUARTER FROM bought) part, MAX(price) FROM purchase WHERE bought >= DATE '2021-01-01' GROUP BY part ORDER BY part;
WITH RECURSIVE collatz(n, steps) AS (
    SELECT 27, 0 UNION ALL SELECT CASE MOD(n, 2) WHEN 0 THEN n / 2 ELSE 3 * n + 1 END, steps + 1 FROM collatz WHERE n > 1
) SELECT MAX(n), MAX(steps) FROM collatz;

SET AUTOCOMMIT OFF;
UPDATE purchase SET price = price * 2 WHERE MOD(id, 3) = 0;
DELETE FROM purchase WHERE customer IN (SELECT id FROM customer WHERE name REGEXP '7$');
SELECT COUNT(*), SUM(price) FROM purchase;
ROLLBACK;
SELECT COUNT(*), SUM(price), RAWTOHEX(HASH('SHA-256', LISTAGG(price) WITHIN GROUP (ORDER BY id))) FROM purchase;
