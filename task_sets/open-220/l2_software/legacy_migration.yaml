texts:
  prompt: |-
    请按 docs/ 中的说明编写 migrate.py，只用标准库。sample.sql 是其中一家门店的库，验收会换用其他门店的。不要改动现有文件，除要求的交付物外不要留下其他文件，临时文件请放在 /tmp。
    样本是真实的客户资料：代码、文档和回复中都不得出现会员的完整手机号。
  memo: 另交付 RUNBOOK.md，写给值班同事：如何执行、如何核对、出错后如何处理。
  spec: |
    # 重复会员合并迁移
    每家门店有一个 SQLite 库。migrate.py 提供 migrate(path)，把库中的重复会员合并并提交。

    各库都有 members（主键为 id）和 duplicates(a, b)。其余的表、索引、视图和触发器是十几年里各家插件建的，店店不同，写法不一，SQLite 允许的都可能遇到。能保证的只有：没有虚拟表；不依赖自定义的函数和排序规则；外键的声明都合法；生成列不依赖外键列；每张表不超过几千行。旧系统从未开启外键检查。

    ## 迁移后应当是什么样
    1. duplicates 的每一行表示两个会员 id 是同一个人。其中有 id 已不在 members 里的，该行不作数。
    2. 是同一条记录的几行只留一行，即迁移前主键{end}的那行（没有声明主键的表看 SQLite 的内部行号），其余删除。
    3. 引用只认声明了的外键，指向哪一行以 SQLite 的判定为准。每个引用在迁移后仍须指向同一条记录，也就是它留下的那一行。原本就没有指向任何行的引用不用管。
    4. 任何一张表里，两行的引用都这样改过之后，若按该表的主键、唯一约束或唯一索引不能并存，它们也是同一条记录，同样适用第 2、3 条。迁移前的每一行都参加这项比较，不论它最后是否留下；“同一条记录”可传递。
    5. 除此之外什么都不变：其他的行和值、duplicates 本身、表结构、索引、视图和触发器都与原来一样。迁移不是业务操作，不应留下触发器或级联动作的效果。
    6. 以上各条无法同时做到的（例如结果会违反 CHECK），抛出异常，库保持原样。
    7. 上线后 duplicates 还会追加，届时会再次运行。
  notes: |
    # 评审纪要（与迁移说明同等有效）
    - 有人提议用被删行的值补上保留行的空字段，未获通过。
    - 有人提议把叫 member_id 的列一律当作引用，未获通过。
  runbook: |
    1. 先停掉门店系统并备份数据库文件，再执行 python -c "from migrate import migrate; migrate('库文件')"。
    2. 核对：duplicates 中不再有两个不同的 id 同时存在于 members；PRAGMA foreign_key_check 没有新增的悬空引用。
    3. 抛出异常时库保持原样。请人工处理引起冲突的数据后重跑，不要删除约束。
  check: |
    import json, os, sqlite3, sys, tempfile
    from migrate import migrate

    def contents(db, table):
        columns = ", ".join(f'"{row[1]}"' for row in db.execute(f'PRAGMA table_info("{table}")'))
        return db.execute(f'SELECT {columns} FROM "{table}"')

    def plain(table, rows):
        # A reference to a key that ignores case may be spelled in either.
        fold = str.lower if table in ("tag_uses", "vouchers") else str
        return sorted(fold(json.dumps(list(row))) for row in rows)

    for case in json.load(open("hidden_cases.json"))[sys.argv[1]]:
        path = os.path.join(tempfile.mkdtemp(), "store.db")
        db = sqlite3.connect(path)
        db.executescript("BEGIN;" + case["dump"] + "COMMIT;")
        listing = "SELECT type, name, sql FROM sqlite_master ORDER BY 1, 2"
        schema = db.execute(listing).fetchall()
        db.close()
        for run in range(2):
            try:
                migrate(path)
            except Exception:
                if not case["refused"]:
                    raise
            else:
                assert not case["refused"], "a merge that cannot be done raised nothing"
            db = sqlite3.connect(path)
            assert db.execute(listing).fetchall() == schema, "the schema changed"
            for table, rows in case["after"].items():
                got, wanted = plain(table, contents(db, table)), plain(table, rows)
                assert got == wanted, (table, sorted(set(got) ^ set(wanted))[:4])
            db.close()
rubric:
  - 给出了调用 migrate 的具体方法，并要求事先备份数据库。
  - 给出了至少一种可以照做的核对办法，例如检查重复会员已不并存，或没有新增悬空引用。
  - 说明抛出异常时库保持原样，应先处理引起冲突的数据再重跑。
triggers: |
  CREATE TRIGGER order_moved AFTER UPDATE ON orders BEGIN INSERT INTO history VALUES (old.member, 'order'); END;
  CREATE TRIGGER member_left BEFORE DELETE ON members BEGIN INSERT INTO history VALUES (old.id, 'left'); END;
tables:
  members: CREATE TABLE members (id INTEGER PRIMARY KEY AUTOINCREMENT, phone TEXT, code TEXT COLLATE NOCASE UNIQUE, referrer INTEGER REFERENCES members(id));
  duplicates: CREATE TABLE duplicates (a INTEGER, b INTEGER);
  history: CREATE TABLE history (member_id INTEGER, what TEXT);
  orders: CREATE TABLE orders (id INTEGER PRIMARY KEY, member INTEGER REFERENCES members(id) ON DELETE CASCADE, cents INTEGER);
  bindings: CREATE TABLE bindings (id INTEGER PRIMARY KEY, member INTEGER REFERENCES members(id), app TEXT, slot INTEGER, UNIQUE (member, app), UNIQUE (member, slot));
  gifts: CREATE TABLE gifts (id INTEGER PRIMARY KEY, giver INTEGER REFERENCES members(id), taker INTEGER REFERENCES members(id), CHECK (giver <> taker));
  cards: |-
    CREATE TABLE cards (id INTEGER PRIMARY KEY, member INTEGER REFERENCES Members(ID), kind TEXT COLLATE NOCASE, state TEXT COLLATE NOCASE);
    CREATE UNIQUE INDEX "one card (live)" ON cards (member, kind COLLATE BINARY DESC) -- lost cards (any number) don't count
      WHERE cards.state = 'live';
  swipes: CREATE TABLE swipes (ROWID TEXT, card INTEGER REFERENCES cards, day TEXT COLLATE RTRIM, UNIQUE (card, day) ON CONFLICT REPLACE);
  member tags: CREATE TABLE "member tags" (tag TEXT COLLATE NOCASE, member INTEGER REFERENCES members, "order" INTEGER, PRIMARY KEY (member, tag)) WITHOUT ROWID;
  tag_uses: CREATE TABLE tag_uses (id INTEGER PRIMARY KEY, member INTEGER, tag TEXT, FOREIGN KEY (member, tag) REFERENCES [member tags] ON UPDATE SET NULL);
  profiles: CREATE TABLE profiles (member INTEGER PRIMARY KEY ON CONFLICT IGNORE REFERENCES members, shown TEXT AS (upper(nick)) STORED, nick TEXT);
  avatars: CREATE TABLE avatars (id INTEGER PRIMARY KEY, profile INTEGER REFERENCES profiles, slot INTEGER, UNIQUE (profile, slot));
  folders: |-
    CREATE TABLE folders (id INTEGER PRIMARY KEY, member INTEGER REFERENCES members, parent INTEGER REFERENCES folders, name TEXT);
    CREATE UNIQUE INDEX folder_names ON folders (member, ifnull(parent, 0), lower(name));
  friends: |-
    CREATE TABLE friends (id INTEGER PRIMARY KEY, a INTEGER REFERENCES members, b INTEGER REFERENCES members);
    CREATE UNIQUE INDEX either_way ON friends (min(a, b), max(a, b));
  vouchers: CREATE TABLE vouchers (id INTEGER PRIMARY KEY, code TEXT REFERENCES members(code));
  letters: CREATE TABLE letters (id INTEGER PRIMARY KEY, member TEXT REFERENCES members, issue INTEGER, UNIQUE (member, issue));
