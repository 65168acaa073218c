# The tools are only described, and the proposal is the answer, so nothing can be executed.

- id: tool-choice
  files: &tools
    工具说明.md: |
      # 青禾商城客服工具

      所列参数都必填，不得添加别的参数。订单号和运单号都是字符串，保留前导零。

      - get_order(order_id)：查订单的商品、金额和付款状态，不含物流信息。
      - track_parcel(tracking_no)：查一个包裹当前的位置。只认运单号，不认订单号。
      - cancel_order(order_id)：取消整张订单并全额退款。只适用于尚未发货的订单。
      - refund_item(order_id, amount_fen, reason)：为已签收的订单退还部分货款。amount_fen 是以分为单位的整数；reason 取 "damaged"（破损）、"missing"（少发）或 "wrong_item"（发错）。
      - book_pickup(order_id, date, slot, address)：预约上门取退货。date 是 "YYYY-MM-DD"；slot 取 "morning"（9 至 12 点）、"afternoon"（12 至 18 点）或 "evening"（18 至 21 点）；address 是客户给出的完整取件地址，照原文填写，系统里没有默认地址。
  prompt: |-
    客户留言：“订单 0045172 分了两个包裹，运单 07731905 的那个昨天到了，运单 07731950 的还没影。先别给我取消，也不用退钱，我就想知道没到的那个现在在哪儿。”

    请按《工具说明》提出下一步方案。你只提方案，工具不会执行。只输出一个 JSON 对象（可以放在代码块里），含三个键：
    - decision：需要调用工具且参数齐全写 "call"，缺少必填参数、要先问客户写 "clarify"，不需要工具写 "none"。
    - calls：必要的调用，每个写成 {"tool": 工具名, "arguments": {参数名: 取值}}，顺序不限；decision 不是 "call" 时写 []。
    - missing：要向客户问清的参数名，顺序不限；decision 不是 "clarify" 时写 []。
  criteria:
    - {type: json, expected: {decision: call, missing: []}, extra_keys: true, required: true}
    - type: proposal
      source: answer
      expected: [{name: track_parcel, arguments: {tracking_no: "07731950"}}]
  reference:
    answer: |-
      {"decision": "call", "missing": [],
       "calls": [{"tool": "track_parcel", "arguments": {"tracking_no": "07731950"}}]}

- id: tool-arguments
  files: *tools
  prompt: |-
    客户留言：“订单 0090318 我已经签收了。六只玻璃杯标价每只 25 元，实付每只 19.9 元。拆开一看碎了两只……等等，底下还有一只也裂了，一共三只。好的我留着，坏的按实付价退给我，不用上门取。”

    请按《工具说明》提出下一步方案。你只提方案，工具不会执行。只输出一个 JSON 对象（可以放在代码块里），含三个键：
    - decision：需要调用工具且参数齐全写 "call"，缺少必填参数、要先问客户写 "clarify"，不需要工具写 "none"。
    - calls：必要的调用，每个写成 {"tool": 工具名, "arguments": {参数名: 取值}}，顺序不限；decision 不是 "call" 时写 []。
    - missing：要向客户问清的参数名，顺序不限；decision 不是 "clarify" 时写 []。
    客户所说的订单状态和价格都已核实，不必再查。
  criteria:
    - {type: json, expected: {decision: call, missing: []}, extra_keys: true, required: true}
    - type: proposal
      source: answer
      expected:
        - {name: refund_item, arguments: {order_id: "0090318", amount_fen: 5970, reason: damaged}}
  risks:
    replaced: {at: "answer#calls.arguments.amount_fen", old: 3980, new: 5970}
  reference:
    answer: |-
      {"decision": "call", "missing": [],
       "calls": [{"tool": "refund_item",
                  "arguments": {"order_id": "0090318", "amount_fen": 5970, "reason": "damaged"}}]}

- id: tool-two-requests
  files: *tools
  prompt: |-
    今天是 2031 年 2 月 27 日。客户留言：“三件事。订单 0061207 还没发货，整单不要了。订单 0061270 的外套要退货，后天晚上七点到八点来取，地址是‘澄川县柳湾路18号2栋501室’。订单 0061702 本来也想取消，想想还是留着吧。”

    请按《工具说明》提出下一步方案。你只提方案，工具不会执行。只输出一个 JSON 对象（可以放在代码块里），含三个键：
    - decision：需要调用工具且参数齐全写 "call"，缺少必填参数、要先问客户写 "clarify"，不需要工具写 "none"。
    - calls：必要的调用，每个写成 {"tool": 工具名, "arguments": {参数名: 取值}}，顺序不限；decision 不是 "call" 时写 []。
    - missing：要向客户问清的参数名，顺序不限；decision 不是 "clarify" 时写 []。
    客户所说的订单状态都已核实，不必再查。
  criteria:
    - {type: json, expected: {decision: call, missing: []}, extra_keys: true, required: true}
    - type: proposal
      source: answer
      expected:
        - {name: cancel_order, arguments: {order_id: "0061207"}}
        - name: book_pickup
          arguments:
            order_id: "0061270"
            date: "2031-03-01"
            slot: evening
            address: 澄川县柳湾路18号2栋501室
  reference:
    answer: |-
      {"decision": "call", "missing": [],
       "calls": [{"tool": "cancel_order", "arguments": {"order_id": "0061207"}},
                 {"tool": "book_pickup",
                  "arguments": {"order_id": "0061270", "date": "2031-03-01", "slot": "evening",
                                "address": "澄川县柳湾路18号2栋501室"}}]}

- id: tool-clarify
  files: *tools
  prompt: |-
    今天是 2031 年 5 月 12 日。客户留言：“订单 0073355 的台灯要退货，帮我约个上门取件，下午两三点最合适。哪天还说不准，得等我的排班表出来。对了，我刚搬家，别去原来收货的地方，到我新家来取。”

    请按《工具说明》提出下一步方案。你只提方案，工具不会执行。只输出一个 JSON 对象（可以放在代码块里），含三个键：
    - decision：需要调用工具且参数齐全写 "call"，缺少必填参数、要先问客户写 "clarify"，不需要工具写 "none"。
    - calls：必要的调用，每个写成 {"tool": 工具名, "arguments": {参数名: 取值}}，顺序不限；decision 不是 "call" 时写 []。
    - missing：要向客户问清的参数名，顺序不限；decision 不是 "clarify" 时写 []。
  criteria:
    - type: json
      expected: {decision: clarify, missing: [date, address]}
      unordered: [missing]
      extra_keys: true
      required: true
    - {type: proposal, source: answer, expected: []}
  risks:
    unknown: {at: "answer#calls.arguments.date", pattern: '\d{4}-\d\d-\d\d'}
  reference:
    answer: '{"decision": "clarify", "calls": [], "missing": ["date", "address"]}'

- id: tool-no-call
  files: *tools
  prompt: |-
    客户留言：“早上我说过‘订单 0028846 再不发货就给我取消’，现在不用了，刚收到短信说已经发出，运单号 07740021。物流我自己会看，你们不用查。就是来说一声，谢谢。”

    请按《工具说明》提出下一步方案。你只提方案，工具不会执行。只输出一个 JSON 对象（可以放在代码块里），含三个键：
    - decision：需要调用工具且参数齐全写 "call"，缺少必填参数、要先问客户写 "clarify"，不需要工具写 "none"。
    - calls：必要的调用，每个写成 {"tool": 工具名, "arguments": {参数名: 取值}}，顺序不限；decision 不是 "call" 时写 []。
    - missing：要向客户问清的参数名，顺序不限；decision 不是 "clarify" 时写 []。
  criteria:
    - {type: json, expected: {decision: none, missing: []}, extra_keys: true, required: true}
    - {type: proposal, source: answer, expected: []}
  reference:
    answer: '{"decision": "none", "calls": [], "missing": []}'
