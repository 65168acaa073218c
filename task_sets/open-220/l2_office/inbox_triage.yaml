zh:
  say:
    gross: [含税, 税已经在里面了, 开票不另加钱]
    net: [未税, 税另算, 对方说这还不是含税价]
    by_vendor: ["找{vendor}买的那笔"]
    by_time: ["周一 {at} 那封邮件申请的那笔"]
    correct: ["{that}写错了，以这封为准。", "请用这封替掉{that}。"]
    buy:
      - "申请向{vendor}采购 {qty} 件，单价 {price} {unit}（{tax}）。"
      - "{vendor}每件报 {price} {unit}，{tax}。原想要 12 件，盘完库存只缺 {qty} 件，请批。"
      - "这回不是询价，是真要下单了：{vendor}，{qty} 件，一件 {price} {unit}，{tax}。"
      - "我们组要 {qty} 件，隔壁组那 10 件他们自己想办法。{vendor}的单价是 {price} {unit}，{tax}，请批准。"
    again: ["另外申请 {qty} 件，供应商、单价和计税都跟{that}一样，是新的一单。"]
    ~buy: ["先通个气：{vendor}报了 {qty} 件、每件 {price} 元，要不要申请，等下个月再说。"]
    withdraw: ["{that}<先不买了，撤回|用不着了，库房里翻出了现成的|别往下办了，项目已经停了>。"]
    ~withdraw: ["{that}<差点想撤回，问了一圈还是得买|有人让我撤回，我没答应>。"]
    restore: ["{that}，<我早先说不要是弄错了，还请照原样办|撤回的话当我没说>。"]
    ~restore: ["{that}，<撤了有点可惜，明年再提吧|同事劝我恢复，我看就不必了>。"]
    limit: ["D4 的额度从现在起改为 {limit} 元。", "往后同一个人找同一家买，累计过了 {limit} 元才上报，原来的数不用了。"]
    ~limit: ["财务建议把 D4 的额度改为 {limit} 元，我觉得有道理，回来再定。"]
    cap: ["又争取到一点预算，你能批的总数在原来的基础上再加 {limit} 元。"]
    ~cap: ["我在申请给你能批的总数再加 {limit} 元，上面还没回话。"]
    document: ["麻烦把{title}发我一份。", "手头的{title}找不到了，能再给一份吗？", "下午开会要用{title}，我这儿还没有，拜托了。"]
    ~document: ["本想请你发一份{title}，刚在共享盘找到了。"]
en:
  say:
    gross: [with tax, tax already in, nothing to add for tax]
    net: [before tax, tax on top, which they say is not yet the taxed price]
    by_vendor: ["the order from {vendor}"]
    by_time: ["the order requested on Monday at {at}"]
    correct: ["I got {that} wrong; go by this one. ", "Let this replace {that}. "]
    buy:
      - "Please approve {qty} units from {vendor} at {price} {unit} each ({tax})."
      - "{vendor} quotes {price} {unit} apiece, {tax}. I had 12 in mind, but we are only {qty} short. Please approve."
      - "No longer just an enquiry, I want to order: {vendor}, {qty} units, {price} {unit} each, {tax}."
      - "We need {qty}; next door can see to their own 10. {vendor} charges {price} {unit} a unit, {tax}. May I go ahead?"
    again: ["A separate request, please: {qty} units, with the same supplier, unit price and tax as {that}."]
    ~buy: ["Just so you know, {vendor} has quoted for {qty} units at {price} yuan. I will decide next month whether to ask."]
    withdraw: ["<I withdraw|We found spares in the store, so forget|The project has stopped. Go no further with> {that}."]
    ~withdraw: ["<I nearly withdrew|I was asked to withdraw> {that}, but we cannot do without it."]
    restore: ["I was wrong to call off {that}. <Treat it as first sent|Pretend that I never did>."]
    ~restore: ["Colleagues want me to revive {that}. <Perhaps next year|I see no need>."]
    limit: ["From now on the limit in D4 is {limit} yuan.", "Forget the old figure: one person's orders from one supplier now go up the line once past {limit} yuan."]
    ~limit: ["Finance suggests making the limit in D4 {limit} yuan. I see the sense, and will decide when I am back."]
    cap: ["I have found more budget. Add {limit} yuan to what you may approve in all."]
    ~cap: ["I have asked to add {limit} yuan to what you may approve in all. No answer yet."]
    document: ["Could you send me the {title}?", "I have mislaid the {title}. Is there another copy?", "I need the {title} this afternoon and do not have it. Thanks in advance."]
    ~document: ["I was going to ask you to send me the {title}, but it has just turned up."]
