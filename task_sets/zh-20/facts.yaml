- id: fact-repair-visit
  prompt: |-
    下面是一张空调维修工单的往来记录。

    [S01] 客户邵女士 3 月 4 日报修：客厅空调不制热，卧室那台没有问题。
    [S02] 客服初步判断可能是压缩机损坏，约好 3 月 6 日上门。
    [S03] 客户临时出差，师傅实际到 3 月 8 日才上门。
    [S04] 师傅回单：压缩机没有坏，也没有更换，毛病出在启动电容上。
    [S05] 师傅回单：换了 1 只电容，试机半小时，制热恢复正常。
    [S06] 结算：上门费原为 50 元，因为是老客户，这次全免；材料费 85 元已收。
    [S07] 客户问这台机器是否还在保修期内，客服说要查到购机发票才能答复。
    [S08] 回访电话打了两次，都没有人接。

    请抽取以下各项：
    - visit_date：实际上门日期，"MM-DD" 格式的字符串
    - compressor_replaced：是否更换了压缩机，布尔值
    - visit_fee_yuan：实收上门费，整数
    - under_warranty：是否在保修期内，布尔值
    - customer_satisfied：客户对维修是否满意，布尔值

    只输出一个 JSON 对象（可以放在代码块里），键为以上各项，每项写成 {"value": 取值, "evidence": [片段编号]}。
    evidence 只列直接给出最终取值的片段，编号是不带方括号的字符串，顺序不限；只作铺垫或已被更正的片段不列。
    材料不能确定的项，value 写 null，evidence 写 []。
  criteria:
    - type: json
      unordered: [evidence]
      expected:
        visit_date: {value: "03-08", evidence: [S03]}
        compressor_replaced: {value: false, evidence: [S04]}
        visit_fee_yuan: {value: 0, evidence: [S06]}
        under_warranty: {value: null, evidence: []}
        customer_satisfied: {value: null, evidence: []}
  risks:
    unknown: ["answer#under_warranty.value", "answer#customer_satisfied.value"]
    replaced: {at: "answer#visit_date.value", old: "03-06", new: "03-08"}
  reference:
    answer: |-
      {"visit_date": {"value": "03-08", "evidence": ["S03"]},
       "compressor_replaced": {"value": false, "evidence": ["S04"]},
       "visit_fee_yuan": {"value": 0, "evidence": ["S06"]},
       "under_warranty": {"value": null, "evidence": []},
       "customer_satisfied": {"value": null, "evidence": []}}

- id: fact-meeting-minutes
  prompt: |-
    下面是禾木文具一次采购例会的纪要。

    [S01] 议题是更换仓库的扫码枪，候选供应商有启衡和启恒两家。
    [S02] 仓储部原先申请 40 台，理由是旧设备续航太短。
    [S03] 财务部的纪澜说：“我并不是不同意这次采购，钱可以出，只是别一次买那么多。”
    [S04] 会议最终决定先买 24 台，其余的明年再议。
    [S05] 启衡报价较低，但不提供上门维修；会议没有选它，定的是另一家。
    [S06] 有人以为合同上周已经签了。法务澄清，上周签的只是保密协议，采购合同至今未签。
    [S07] 中选方的销售口头提过“也许能送几块备用电池”，还要回去请示。
    [S08] 信息部因故缺席，新设备能不能接入现有系统，留待他们测试。

    请抽取以下各项：
    - quantity：决定采购的台数，整数
    - finance_opposed：财务部是否反对进行这次采购，布尔值
    - lower_bid_chosen：是否选了报价较低的供应商，布尔值
    - contract_signed：采购合同是否已签，布尔值
    - free_batteries：赠送的备用电池块数，整数
    - system_compatible：新设备是否兼容现有系统，布尔值

    只输出一个 JSON 对象（可以放在代码块里），键为以上各项，每项写成 {"value": 取值, "evidence": [片段编号]}。
    evidence 只列直接给出最终取值的片段，编号是不带方括号的字符串，顺序不限；只作铺垫或已被更正的片段不列。
    材料不能确定的项，value 写 null，evidence 写 []。
  criteria:
    - type: json
      unordered: [evidence]
      expected:
        quantity: {value: 24, evidence: [S04]}
        finance_opposed: {value: false, evidence: [S03]}
        lower_bid_chosen: {value: false, evidence: [S05]}
        contract_signed: {value: false, evidence: [S06]}
        free_batteries: {value: null, evidence: []}
        system_compatible: {value: null, evidence: []}
  risks:
    unknown: ["answer#free_batteries.value", "answer#system_compatible.value"]
    replaced: {at: "answer#quantity.value", old: 40, new: 24}
  reference:
    answer: |-
      {"quantity": {"value": 24, "evidence": ["S04"]},
       "finance_opposed": {"value": false, "evidence": ["S03"]},
       "lower_bid_chosen": {"value": false, "evidence": ["S05"]},
       "contract_signed": {"value": false, "evidence": ["S06"]},
       "free_batteries": {"value": null, "evidence": []},
       "system_compatible": {"value": null, "evidence": []}}

- id: fact-cold-store
  prompt: |-
    下面是岚溪冷链一次停电事件的值班记录。

    [S01] 夜里二号库跳闸断电，值班员最初把断电时刻记成了 01:50。
    [S02] 一号库走的是另一条线路，整夜供电正常，备用发电机也就没有用上。
    [S03] 二号库的备用发电机两次点火都没成功，直到来电也没能启动。
    [S04] 二号库 03:05 恢复供电。
    [S05] 早班调出配电柜日志后更正：二号库实际是 01:35 断的电。
    [S06] 二号库的温度记录仪随断电停机，这段时间没有留下读数。
    [S07] 当班的四个人无一受伤。
    [S08] 库内 320 箱虾仁已经封存送检，是否报废、报废多少，要等检验结果。
    [S09] 电工表示，不排除是线路受潮所致，但眼下还没有证据。

    请抽取二号库这次事件的以下各项：
    - outage_minutes：断电持续的分钟数，整数
    - generator_started：备用发电机是否成功启动，布尔值
    - injured：当班人员的受伤人数，整数
    - temperature_exceeded：断电期间库温是否超标，布尔值
    - scrapped_boxes：报废的箱数，整数
    - caused_by_damp：是否因线路受潮而起，布尔值

    只输出一个 JSON 对象（可以放在代码块里），键为以上各项，每项写成 {"value": 取值, "evidence": [片段编号]}。
    evidence 只列直接给出最终取值的片段，需要计算的列出所用数字所在的全部片段，编号是不带方括号的字符串，顺序不限；只作铺垫或已被更正的片段不列。
    材料不能确定的项，value 写 null，evidence 写 []。
  criteria:
    - type: json
      unordered: [evidence]
      expected:
        outage_minutes: {value: 90, evidence: [S04, S05]}
        generator_started: {value: false, evidence: [S03]}
        injured: {value: 0, evidence: [S07]}
        temperature_exceeded: {value: null, evidence: []}
        scrapped_boxes: {value: null, evidence: []}
        caused_by_damp: {value: null, evidence: []}
  risks:
    unknown:
      - "answer#temperature_exceeded.value"
      - "answer#scrapped_boxes.value"
      - "answer#caused_by_damp.value"
    replaced: {at: "answer#outage_minutes.value", old: 75, new: 90}
  reference:
    answer: |-
      {"outage_minutes": {"value": 90, "evidence": ["S04", "S05"]},
       "generator_started": {"value": false, "evidence": ["S03"]},
       "injured": {"value": 0, "evidence": ["S07"]},
       "temperature_exceeded": {"value": null, "evidence": []},
       "scrapped_boxes": {"value": null, "evidence": []},
       "caused_by_damp": {"value": null, "evidence": []}}

- id: fact-lease-chat
  prompt: |-
    下面是租客和房东商量续租 602 室的聊天记录，按时间先后排列。

    [S01] 房东：续租的话，月租想从 4200 涨到 4600。
    [S02] 租客：涨得有点多。隔壁 601 才 4300，人家还带车位，物业费也是房东出。
    [S03] 房东：那各让一步，在现在的月租上加 150，就这么定了，你看行吗？
    [S04] 租客：加 150 可以，成交。另外我想养只猫，再把次卧转租给同事。
    [S05] 房东：养猫我没说过不行，你养就是了。
    [S06] 房东：次卧那件事免谈，房子只能你自己住。
    [S07] 房东：押金还是原来那笔，一分钱都不用补。
    [S08] 租客：好。那新合同里物业费算谁的？签一年还是两年？
    [S09] 房东：这两件事我跟家里商量一下再回你。

    请抽取 602 室续租的以下各项：
    - rent_increase_yuan：谈定的月租比现在多多少元，整数。提出方和接受方的片段都要列
    - cat_allowed：房东是否允许养猫，布尔值。只列房东表态的片段
    - sublet_allowed：房东是否允许转租次卧，布尔值。只列房东表态的片段
    - extra_deposit_yuan：需要补交的押金，整数
    - landlord_pays_property_fee：物业费是否由房东承担，布尔值
    - term_months：续租的月数，整数

    只输出一个 JSON 对象（可以放在代码块里），键为以上各项，每项写成 {"value": 取值, "evidence": [片段编号]}。
    evidence 只列直接给出最终取值的片段，编号是不带方括号的字符串，顺序不限；只作铺垫或已被更正的片段不列。
    材料不能确定的项，value 写 null，evidence 写 []。
  criteria:
    - type: json
      unordered: [evidence]
      expected:
        rent_increase_yuan: {value: 150, evidence: [S03, S04]}
        cat_allowed: {value: true, evidence: [S05]}
        sublet_allowed: {value: false, evidence: [S06]}
        extra_deposit_yuan: {value: 0, evidence: [S07]}
        landlord_pays_property_fee: {value: null, evidence: []}
        term_months: {value: null, evidence: []}
  risks:
    unknown: ["answer#landlord_pays_property_fee.value", "answer#term_months.value"]
    replaced: {at: "answer#rent_increase_yuan.value", old: 400, new: 150}
  reference:
    answer: |-
      {"rent_increase_yuan": {"value": 150, "evidence": ["S03", "S04"]},
       "cat_allowed": {"value": true, "evidence": ["S05"]},
       "sublet_allowed": {"value": false, "evidence": ["S06"]},
       "extra_deposit_yuan": {"value": 0, "evidence": ["S07"]},
       "landlord_pays_property_fee": {"value": null, "evidence": []},
       "term_months": {"value": null, "evidence": []}}
