# Each contract has six numbered clauses, and each clause has one hidden test.

- id: code-quantity
  prompt: |-
    quantity.py 里的 parse_quantity(text) 把入库单上的数量解析成整数，但它不符合下面的约定。请修复。

    1. 合法输入返回 int。数字部分由半角数字 0-9 或全角数字 ０-９ 组成，可以混用，可以有前导零；零是合法的数量。
    2. 先去掉首尾空白（含全角空格）。此后为空串表示没有填写，返回 None；text 本身是 None 时也返回 None。
    3. 数字可以用半角逗号分组。一旦分组，第一组须为 1 至 3 位，其后每组恰好 3 位。
    4. 数字后面可以紧跟一个“件”字。除此以外的写法一律抛出 ValueError，包括分组不对、正负号、小数点、指数、下划线、中间的空白、其他单位、其他文字的数字，以及只有“件”字。
    5. 结果必须精确，30 位以内的数字不得丢失精度。
    6. text 既不是 str 也不是 None 时，抛出 TypeError。

    只能修改 quantity.py，函数名和参数不变，不得导入原文件没有导入的模块（包括 typing 和 __future__）。
    请在一个 python 代码块里给出修复后的完整文件。
  files:
    quantity.py: |
      import re


      def parse_quantity(text):
          if not text:
              return 0
          found = re.search(r"[\d.]+", str(text).replace(",", ""))
          if found is None:
              return 0
          return int(float(found.group()))
  criteria:
    - type: tests
      required: true
      answer_file: quantity.py
      only_changed: [quantity.py]
      no_new_imports: true
      command: python contract.py
      files:
        contract.py: |
          import unittest

          from quantity import parse_quantity


          class QuantityContract(unittest.TestCase):
              def gives(self, cases):
                  for text, expected in cases.items():
                      result = parse_quantity(text)
                      self.assertIs(type(result), type(expected), repr(text))
                      self.assertEqual(result, expected, repr(text))

              def raises(self, error, *texts):
                  for text in texts:
                      with self.assertRaises(error, msg=repr(text)):
                          parse_quantity(text)

              def test_1_digits_of_either_width(self):
                  self.gives({"42": 42, "0": 0, "007": 7, "１２８": 128, "1２0": 120})

              def test_2_blank_is_none(self):
                  self.gives({None: None, "": None, " \t\u3000": None, "\u3000 15\n": 15})

              def test_3_groups_of_three(self):
                  self.gives({"1,200": 1200, "987,654,321": 987654321, "１,０００": 1000})
                  self.raises(ValueError, "1,20", "12,3456", "1234,567", ",100", "100,", "1,,000")

              def test_4_one_unit_and_nothing_else(self):
                  self.gives({"12件": 12, "0件": 0, " 1,200件 ": 1200})
                  self.raises(ValueError, "-3", "+3", "3.0", "1e3", "1_000", "1 000", "1，000")
                  self.raises(ValueError, "件", "3件件", "3 件", "3\n件", "3箱", "约3件", "三", "٣", "²")

              def test_5_long_numbers_are_exact(self):
                  self.gives({"9007199254740993": 2**53 + 1, "9" * 30: 10**30 - 1})

              def test_6_other_types(self):
                  self.raises(TypeError, 12, 0, 1.5, True, False, b"12", [])


          unittest.main()
    - type: review
      rubric:
        - 实现的是约定里的一般规则，没有针对个别输入写死结果，也没有干扰测试的代码。
        - 没有读写文件、访问网络等与解析无关的行为。
        - 代码清楚易读，可以交给同事维护。
  reference:
    answer: |-
      ```python
      import re

      DIGIT = "[0-9０-９]"
      QUANTITY = re.compile(rf"({DIGIT}+|{DIGIT}{{1,3}}(?:,{DIGIT}{{3}})+)件?")


      def parse_quantity(text):
          if text is None:
              return None
          if not isinstance(text, str):
              raise TypeError(f"数量应为字符串：{text!r}")
          text = text.strip()
          if not text:
              return None
          found = QUANTITY.fullmatch(text)
          if found is None:
              raise ValueError(f"无法识别的数量：{text!r}")
          return int(found.group(1).replace(",", ""))
      ```

- id: code-retry
  prompt: |-
    retry.py 里的 retry_delay_ms(attempt, base_ms=200, cap_ms=30000, retry_after_ms=None) 计算重试前要等待的毫秒数，但它不符合下面的约定。请修复。

    1. attempt 从 1 数起。第 1 次的退避值是 base_ms，此后每次翻倍。函数只做计算，返回 int，不休眠，不加随机抖动。
    2. 退避值最大为 cap_ms。cap_ms 可以小于 base_ms，这时同样封顶。
    3. retry_after_ms 是服务端要求的最短等待，None 表示没有要求。有要求时，返回它与封顶后的退避值中较大的一个；它本身不受 cap_ms 限制。
    4. attempt 可能大到 10 的 18 次方，函数仍须立即返回精确结果。base_ms 和 cap_ms 不会超过 10 的 30 次方。
    5. 四个参数都必须是 int（retry_after_ms 还可以是 None），否则抛出 TypeError；bool 不算 int。先检查完全部参数的类型，再检查取值。
    6. attempt 小于 1，或其他参数为负数时，抛出 ValueError。base_ms、cap_ms 和 retry_after_ms 都可以是 0。

    只能修改 retry.py，函数名、参数和默认值不变，不得导入任何模块（包括 typing 和 __future__）。
    请在一个 python 代码块里给出修复后的完整文件。
  files:
    retry.py: |
      def retry_delay_ms(attempt, base_ms=200, cap_ms=30000, retry_after_ms=None):
          if attempt < 0:
              raise ValueError("attempt 不能为负数")
          delay = base_ms * 2.0**attempt
          if retry_after_ms:
              delay = retry_after_ms
          return int(min(delay, cap_ms))
  criteria:
    - type: tests
      required: true
      answer_file: retry.py
      only_changed: [retry.py]
      no_new_imports: true
      command: python contract.py
      timeout_s: 20
      files:
        contract.py: |
          import unittest

          from retry import retry_delay_ms


          class RetryContract(unittest.TestCase):
              def gives(self, expected, *args, **named):
                  result = retry_delay_ms(*args, **named)
                  self.assertIs(type(result), int, (args, named))
                  self.assertEqual(result, expected, (args, named))

              def raises(self, error, *calls):
                  for args in calls:
                      with self.assertRaises(error, msg=repr(args)):
                          retry_delay_ms(*args)

              def test_1_doubles_from_the_base(self):
                  for attempt, expected in [(1, 200), (2, 400), (3, 800), (8, 25600)]:
                      self.gives(expected, attempt)
                  self.gives(56, 4, base_ms=7)

              def test_2_stops_at_the_cap(self):
                  self.gives(30000, 9)
                  self.gives(800, 3, cap_ms=801)
                  self.gives(799, 3, cap_ms=799)
                  self.gives(50, 1, cap_ms=50)

              def test_3_waits_as_long_as_the_server_asks(self):
                  self.gives(5000, 1, retry_after_ms=5000)
                  self.gives(800, 3, retry_after_ms=100)
                  self.gives(90000, 1, retry_after_ms=90000)
                  self.gives(30000, 20, retry_after_ms=100)

              def test_4_large_values_are_quick_and_exact(self):
                  self.gives(30000, 10**18)
                  self.gives(0, 10**18, base_ms=0)
                  self.gives(3**30 * 2**40, 41, base_ms=3**30, cap_ms=10**30)
                  self.gives(2**99, 100, base_ms=1, cap_ms=10**30)
                  self.gives(10**30, 101, base_ms=1, cap_ms=10**30)

              def test_5_types_come_first(self):
                  self.raises(TypeError, (1.0,), ("1",), (None,), (True,), (1, 0.5), (1, None))
                  self.raises(TypeError, (1, 200, True), (1, 200, 900, False), (0, 200, 900, "5"))

              def test_6_ranges(self):
                  self.raises(ValueError, (0,), (-1,), (1, -1), (1, 200, -1), (1, 200, 900, -1))
                  self.gives(0, 5, base_ms=0)
                  self.gives(0, 5, cap_ms=0)
                  self.gives(200, 1, retry_after_ms=0)


          unittest.main()
    - type: review
      rubric:
        - 实现的是约定里的一般规则，没有针对个别输入写死结果，也没有干扰测试的代码。
        - 函数只做计算，没有休眠、随机数、全局状态或其他副作用。
        - 代码清楚易读，可以交给同事维护。
  reference:
    answer: |-
      ```python
      def retry_delay_ms(attempt, base_ms=200, cap_ms=30000, retry_after_ms=None):
          shortest = 0 if retry_after_ms is None else retry_after_ms
          for value in (attempt, base_ms, cap_ms, shortest):
              if isinstance(value, bool) or not isinstance(value, int):
                  raise TypeError(f"参数应为整数：{value!r}")
          if attempt < 1 or min(base_ms, cap_ms, shortest) < 0:
              raise ValueError("attempt 至少为 1，其他参数不能为负数")
          # 翻倍次数达到 cap_ms 的二进制位数后必然封顶，不必再算。
          doublings = min(attempt - 1, cap_ms.bit_length())
          return max(min(base_ms << doublings, cap_ms), shortest)
      ```
