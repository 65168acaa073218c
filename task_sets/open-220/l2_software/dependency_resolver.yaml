zh:
  prompt: 请按 RULES.md 实现 resolver.py（只用标准库，验收用别的索引和请求，大小都有），并把 request.json 的解析结果写入 lock.json。不要改动现有文件，除交付物外不要留下其他文件，临时文件请放在 /tmp。
  memo: 另交付 NOTES.md：逐包列出所选版本，并说明相对 request.locked 是保持、变更、新增还是移除。
  rules: |
    # 最小改动升级
    resolver.py 提供 resolve(index, request)，返回新的锁定 {包名: 版本}，无解返回 None，不得修改入参。格式见 index.json 和 request.json。提到的包都在 index 中，没有包提到它自己，但包与包可以循环依赖。

    ## 版本与范围
    版本为 X.Y.Z，各段按数字比较。范围由逗号分隔的条件组成，须同时满足；条件为 *，或 ==、!=、>=、<、^ 后接完整版本。^V 表示不低于 V，且直到 V 最左边的非零段为止的各段都与 V 相同（V 不会全为零）。

    ## 什么是解
    - 所装的恰好是从 request.needs 出发、沿所选版本的 needs 能走到的包，每包一个版本，并满足 request 和所选各版本对它的范围。
    - needs 中以 [范围, 平台] 给出的依赖，仅当平台等于 request.platform 时存在。
    - 所选版本的 avoids 给出 {包名: 范围}：该包可以不装，装则版本不得落在此范围内。
    - yanked 的版本，只有正是 request.locked 中该包的版本时才可选。落在 request.advisories 中该包任何一条范围内的版本一律不可选。
    - request.locked 是线上的现状，本身未必是解，也不是约束。

    ## 取哪个解
    每个包的变动都要人审。相对 request.locked，新增、移除、升级一个包各计 1 分，降级计 request.downgrade_cost 分，取总分最低的解。仍有多个的，按包名的字典序逐包比较，在第一个不同的包上，版本高的优先，不装低于任何版本。

    ## 规模
    每次解析须在 10 秒内完成。索引有两种：
    - 小索引：不超过 6 个包，每包不超过 5 个版本。
    - 整仓索引：不超过 150 个包，每包不超过 3 个版本。它又长又窄：总能把各包排成一列，使任何版本提到的包都与它相距不超过 2 个位置。index 的顺序与这个排法无关。
  shared: 整仓索引另有一个公共基础包，不在这一列里，任何包都可能提到它，它不提到别的包。
en:
  prompt: Implement resolver.py to RULES.md with the standard library alone; acceptance uses other indexes and requests, of both sizes. Write the result for request.json to lock.json. Change no existing file and leave no other new one; scratch files go in /tmp.
  rules: |
    # Upgrading with the least change
    resolver.py provides resolve(index, request). It returns the new lock as {package: version}, or None if there is no solution, and leaves its arguments unchanged. index.json and request.json show the formats. Every package mentioned is in the index. None mentions itself, but packages may depend on each other in cycles.

    ## Versions and ranges
    A version is X.Y.Z, and parts compare as numbers. A range is conditions joined by commas, all of which must hold: *, or one of == != >= < ^ before a full version. ^V means at least V, with the same parts as V up to and including its leftmost non-zero one (V is never all zeros).

    ## Solutions
    - Install exactly the packages that can be reached from request.needs through the needs of the chosen releases, one version each, within every range that the request or a chosen release puts on it.
    - A need given as [range, platform] exists only if that is request.platform.
    - A chosen release's avoids is {package: range}. That package may be absent, but if installed it must be outside the range.
    - A yanked release may be chosen only if it is that package's version in request.locked. A version within any of its package's ranges in request.advisories may never be.
    - request.locked is what runs today. It need not be a solution, and is no constraint.

    ## Which solution
    Somebody has to review every change. Against request.locked, adding, removing or upgrading a package costs 1, and downgrading one costs request.downgrade_cost. Take the cheapest solution. Between equals, go through the packages in alphabetical order: at the first that differs the higher version wins, and absence is below every version.

    ## Scale
    A call must take under 10 seconds. There are two kinds of index:
    - Small: at most 6 packages, of at most 5 versions each.
    - A whole repository: at most 150 packages, of at most 3 versions each. It is long and narrow: the packages can be put in a line so that whatever any release mentions is at most 2 places away. The order of the index has nothing to do with that line.
rubric:
  - 列出的每个包的版本都与参考答案的 lock 一致。
  - 对照参考答案的 locked，正确标明了各包是保持、变更、新增还是移除。
check: |
  import copy, json, sys, time
  from resolver import resolve
  for index, requests in json.load(open("hidden_cases.json"))[sys.argv[1]]:
      for request, wanted in requests:
          before, start = copy.deepcopy([index, request]), time.process_time()
          got = resolve(index, request)
          assert time.process_time() - start < 10, "over 10 seconds"
          assert got == wanted, (request, got, wanted)
          assert [index, request] == before, "the arguments were changed"
