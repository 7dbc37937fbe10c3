sql: |
  CREATE STREAM e (text VARCHAR NOT NULL);
  CREATE VIEW numbers AS SELECT text::INTEGER AS x FROM e;
  CREATE VIEW total AS SELECT sum(x) AS x FROM numbers;
  CREATE VIEW n AS SELECT count(*) AS n FROM e;
  CREATE VIEW refused AS SELECT stream, count(*) AS n FROM freshet.rejects GROUP BY stream;
tests:
  - name: a row that makes a cast throw fails that view and its dependants, and nothing else
    steps:
      - { push: e, rows: [{ text: "1" }] }
      - { expect: total, rows: [{ x: 1 }] }
      - { push: e, rows: [{ text: oops }] }
      - { expect: numbers, error: oops }
      - { expect: numbers, error: TRY }
      - { expect: total, error: oops }
      - { push: e, rows: [{ text: "2" }] }
      - restart
      - { expect: n, rows: [{ n: 3 }] }
      - { expect: total, error: oops }
      - edit: { replace: "text::INTEGER", with: "TRY(text::INTEGER)" }
      - { expect: total, rows: [{ x: 3 }] }

  - name: deleting the row heals the view
    steps:
      - subscribe: total
      - { push: e, rows: [{ text: "1" }, { text: oops }] }
      - { expect: total, error: oops }
      - { delete: e, where: text = 'oops' }
      - { changes: total, upsert: [{ x: 1 }] }

  - name: a view over a table heals when the row is replaced
    sql: |
      CREATE TABLE t (id INTEGER PRIMARY KEY, text VARCHAR);
      CREATE VIEW total AS SELECT sum(text::INTEGER) AS x FROM t;
    steps:
      - { push: t, rows: [{ id: 1, text: oops }] }
      - { expect: total, error: oops }
      - { push: t, rows: [{ id: 1, text: "5" }] }
      - advance: 1 minute
      - { expect: total, rows: [{ x: 5 }] }

  - name: a bad row costs only itself, and a view can count the rejects
    steps:
      - push: e
        text: |
          {"text": "1"}
          {"text":
          {}
          {"TEXT": 2}
        receipt: { accepted: 2, rejected: 2 }
      - { expect: total, rows: [{ x: 3 }] }
      - { expect: refused, rows: [{ stream: e, n: 2 }] }

  - name: a row that makes a generated column throw is a reject
    sql: |
      CREATE STREAM e (line VARCHAR, fields AS (parse_kv(line)), x INTEGER AS (fields['x']::INTEGER));
    steps:
      - { push: e, rows: [{ line: x=1 }, { line: x=oops }, { line: y=2, x: 7 }], receipt: { accepted: 2, rejected: 1 } }
      - { expect: e, rows: [{ fields: { x: "1" }, x: 1 }, { fields: { y: "2" }, x: null }] }

  - name: a query's parameters are typed values, never SQL
    sql: |
      CREATE STREAM e (name VARCHAR, x INTEGER);
      CREATE QUERY named(name VARCHAR, least INTEGER DEFAULT 0) AS FROM e WHERE name = $name AND x >= $least ORDER BY x DESC;
    steps:
      - { push: e, columns: [name, x], rows: [["it's", 1], ["it's", 2], [other, 3]] }
      - { expect: named, parameters: { name: "it's" }, ordered: true, rows: [{ x: 2 }, { x: 1 }] }
      - { expect: named, parameters: { name: "it's", least: 2 }, rows: [{ x: 2 }] }
      - { expect: named, parameters: { name: "' OR true --" }, rows: [] }
      - { expect: named, parameters: { name: other, least: few }, error: least }
      - { expect: named, error: name }
