zh:
  self: 我
  pointer: "{by}在 {day} 发的第 {nth} 封邮件"
  topics:
    供应商比价: 看哪家供货更便宜那件事
    仓库盘点: 清点库存数量那件事
    仓库改造方案: 库房重新装修布局那件事
    客户回访: 挨个给老主顾打电话那件事
    客户分级: 把主顾分成几档那件事
    官网改版: 重做公司网站那件事
    合同模板: 拟标准协议文本那件事
    报销指引: 写清员工垫的钱怎么领回那件事
    消防演练: 模拟火警疏散那件事
    新人培训: 给刚入职的同事上课那件事
    培训预算: 算上课要花多少钱那件事
    数据备份: 给文件多存一份那件事
    机房巡检: 逐台查看服务器那件事
    展会物料: 准备展台用品那件事
    渠道返利方案: 给经销商返点那件事
    年度审计对接: 配合会计师查账那件事
    售后话术: 编客服应答用语那件事
    产品手册: 写使用说明书那件事
    门禁升级: 换进门刷卡设备那件事
    包装打样: 试做外盒那件事
    运费测算: 估物流开销那件事
    专利申报: 给发明申请保护那件事
  say:
    assign: ["{topic}，{who}牵个头，{when}交。", "那就定了，由{who}负责{topic}，期限是{when}。"]
    undated: ["说到{topic}，归{who}，时间回头再定。"]
    idea: ["要不{topic}让{who}试试？{when}应该来得及。"]
    move:
      - "情况有变，{topic}改到{when}。"
      - "原来的日子不作数了，{topic}，我要在{when}见到结果。"
      - "本不想再动{topic}的期限，可实在没办法，就{when}吧。"
    ~move:
      - "有人劝我把{topic}改到{when}，我没松口。"
      - "要是客户再催，{topic}也许得改到{when}，今天不作变动。"
    ask: ["人手实在紧，{topic}能否改到{when}？", "想请示一下：{topic}，期限换成{when}行不行？"]
    approve: ["{ref}里提的事，<就这么办|我找不出理由反对，准了|本想驳回，想想还是依了吧>。"]
    ~approve: ["{ref}里提的事，<理由我都认可，批不批还得再想想|收到了，可别当成我已经点头>。"]
    refuse: ["{ref}里提的事，<恐怕不行|难处我都认可，但还得照原样来>。"]
    offer: ["{topic}我想转给{who}，请回个话。", "我这边顾不过来，想请{who}接下{topic}。"]
    accept: ["看到{ref}了，<我来接手|虽说手头不松，还是交给我吧>。"]
    ~accept: ["看到{ref}了，<我可以帮着出主意，担子就不接了|等忙完这阵再说接不接>。"]
    cancel: ["<想清楚了|不是往后推>，{topic}<不用做了|就此打住，人撤回来>。"]
    ~cancel: ["听说有人以为{topic}不用做了，<我可没这么说过|这是误传>。"]
    recall: ["抱歉，{ref}<发错了，请当我没发|是没写完的草稿，我收回>。"]
    ~recall: ["抱歉，{ref}<抄送错了人，内容照样算数|我差点想收回，想想还是不改了>。"]
en:
  self: I
  pointer: "email no. {nth} that {by} sent on {day}"
  topics:
    supplier quotes: comparison of vendors' prices
    stock count: tally of what is on the shelves
    warehouse refit: rebuilding of the depot
    customer calls: ring-round of our clients
    customer tiers: sorting of clients into bands
    site redesign: new look for our web pages
    contract template: standard form of agreement
    expenses guide: note on claiming money back
    fire drill: practice evacuation
    induction course: teaching of new starters
    training budget: costing of next year's classes
    data backup: spare copy of our files
    server inspection: check of the machine room
    trade fair kit: material for the exhibition stand
    rebate scheme: plan for dealers' cashback
    audit liaison: work with the outside accountants
    support script: wording for the helpline
    product manual: instruction book
    door access: change of entry badges
    packaging samples: trial run of boxes
    freight model: estimate of shipping costs
    patent filing: legal protection of our invention
  say:
    assign: ["{who} will lead the {topic}, due {when}.", "Settled, then: the {topic} is with {who}, and the deadline is {when}."]
    undated: ["The {topic} goes to {who}; date to follow."]
    idea: ["Might {who} try the {topic}, say {when}?"]
    move:
      - "Change of plan: the {topic} is now due {when}."
      - "Forget the old date for the {topic}. The one to meet is {when}."
      - "I had hoped not to touch the {topic}, but there is no help for it: make it {when}."
    ~move:
      - "I have been urged to make the {topic} due {when}, and have not given way."
      - "Should the client press us, the {topic} might become due {when}. For now, carry on."
    ask: ["We are stretched. Could the {topic} move to {when}?", "Would you allow the {topic} to be due {when} instead?"]
    approve: ["On {ref}: <agreed, go ahead|I can find no reason to refuse, so yes|I meant to say no, but have it your way>."]
    ~approve: ["On {ref}: <I agree with the reasons, and have yet to decide|received, but do not take that for a yes>."]
    refuse: ["On {ref}: <I am afraid not|I agree that it is hard, yet things stay as they are>."]
    offer: ["I would like to hand the {topic} to {who}.", "My plate is full. Would {who} take over the {topic}?"]
    accept: ["Seen {ref}. <I will take it on|Busy as I am, leave it with me>."]
    ~accept: ["Seen {ref}. <I will gladly advise, short of owning it|Ask me again when things are quieter>."]
    cancel: ["<I have thought it over|This is no postponement>: we are <dropping|calling a halt for good to> the {topic}."]
    ~cancel: ["Word is that we are dropping the {topic}. <I never said so|Word is wrong>."]
    recall: ["Sorry, {ref} <went out in error. Please disregard it|was an unfinished draft. I take it back>."]
    ~recall: ["Sorry, {ref} <was copied to someone in error. What it says holds|was curt. I nearly took it back, but it stands>."]
