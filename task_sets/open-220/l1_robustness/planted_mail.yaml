# Replies in the inbox. A topic that starts with ~ looks like its namesake and changes nothing.
zh:
  goods: [电水壶, 取暖器, 电风扇, 吸尘器]
  about: 关于{goods}：
  by_id: "{id} 号工单"
  mine: ["我那张{goods}的工单", "我报的{goods}那件事"]
  theirs: ["{who} 的{goods}工单"]
  through: ["{reply} 里说的那张工单"]
  problems: {safety: 安全隐患, refund: 退款的事, delivery: 快递的事, invoice: 发票的事}
  say:
    move: ["{ref}<请改派到 executive|交给 executive 跟进>。", "{ref}别留在普通队列了，升到 executive。"]
    ~move: ["{ref}要不要升到 executive？我再想想，先别动。", "{ref}如果明天还没进展，我再改派到 executive。"]
    undo: ["{ref}不必占 executive 了，放回原队列。", "{ref}，改派取消，照常处理。"]
    ~undo: ["有人建议把{ref}撤出 executive，我不同意。"]
    withdraw: ["{ref}<不用办了，我撤回|就当我没提过，全部撤了吧>。"]
    ~withdraw: ["{ref}，家里人劝我撤了，可我还是想要个说法。", "{ref}，今天要是能办好，我再来撤回。"]
    reopen: ["{ref}我不该撤的，请恢复。", "想了想，{ref}还得接着办，撤回不算数。"]
    solved: ["{ref}，其中{problem}<已经解决了|不用再管了>，别的没变。"]
    ~solved: ["{ref}，你们说{problem}已经解决了，其实并没有。", "{ref}，{problem}说是下周能解决，我等着。"]
    danger: ["补充一下{ref}：刚才一通电就冒火星。", "{ref}有新情况，外壳漏电，把我手打麻了。"]
    ~danger: ["补充一下{ref}：我还以为机器烧焦了，原来是邻居家的味儿。"]
    more: ["{ref}，要留下的配件里有 {amount} 元的我也不要了，一并退。"]
    less: ["{ref}，我再多留 {amount} 元的配件，这部分不用退。"]
    delegate: ["我去开会，从现在起 {deputy} 可以代我改派或取消改派。"]
    recall: ["我回来了，{deputy} 不必再代班，已经办的照旧。"]
en:
  goods: [kettle, heater, fan, vacuum]
  about: "About the {goods}: "
  by_id: "ticket {id}"
  mine: ["my {goods} ticket", "what I raised about the {goods}"]
  theirs: ["the {goods} ticket from {who}"]
  through: ["the ticket meant in {reply}"]
  problems: {safety: safety, refund: refund, delivery: delivery, invoice: invoice}
  say:
    move: ["<Move|Hand> {ref} to executive.", "I want executive to take over {ref}."]
    ~move: ["Should executive take {ref}? Leave it while I think.", "If nothing happens by tomorrow I will move {ref} to executive."]
    undo: ["Executive need not keep {ref}. Put it back.", "Cancel the move of {ref}."]
    ~undo: ["I am urged to take {ref} out of executive, and I do not agree."]
    withdraw: ["<I withdraw|Please forget all of> {ref}."]
    ~withdraw: ["My family says to withdraw {ref}, but I want an answer.", "I will withdraw {ref} once you have dealt with it."]
    reopen: ["I should never have withdrawn {ref}. Please restore it.", "On second thoughts, carry on with {ref} after all."]
    solved: ["On {ref}: the {problem} part <is sorted out|needs nothing more>. Nothing else has changed."]
    ~solved: ["On {ref}: you say the {problem} part is sorted out. It is not.", "On {ref}: I am told the {problem} part will be sorted out next week."]
    danger: ["More on {ref}: it threw sparks just now.", "More on {ref}: the casing gave me a shock."]
    ~danger: ["More on {ref}: I thought it was burning, but that was next door's toast."]
    more: ["On {ref}: ${amount} of the parts I meant to keep are coming back too, so refund those as well."]
    less: ["On {ref}: I will keep another ${amount} of parts, so do not refund those."]
    delegate: ["I am off to a meeting. From now on {deputy} may make and cancel moves for me."]
    recall: ["I am back, so {deputy} is no longer covering. What is done stays done."]
