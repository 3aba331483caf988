// The service gives its reasons in English. Each key is a regular expression for a part of one.
const REASONS = Object.entries({
  // Destinations and feeds.
  "^code (-?\\d+)": "错误码 $1",
  "could not connect": "连接不上",
  "no answer in time": "对方没有及时响应",
  "redirects are not followed": "不跟随重定向",
  "too many messages": "发送过于频繁",
  "the server is busy": "对方繁忙",
  "the message is too large": "消息过大",
  "the answer is not the bot's usual JSON": "响应不像是机器人的",
  "the bot's keyword, signature or IP address check failed": "未通过机器人的关键词、加签或 IP 校验",
  "the bot's access token is unknown": "机器人的 access_token 不存在",
  "the bot is switched off": "机器人已停用",
  "the bot's address is not valid": "机器人地址无效",
  "the signature is wrong, or this machine's clock is": "签名有误，或本机时间不准",
  "this IP address is not allowed": "本机 IP 不在白名单内",
  "the bot's keyword is missing; put it in the subscription's name": "缺少机器人的关键词，请把它写进订阅名称",
  "this is not an RSS or Atom feed": "这不是 RSS 或 Atom 订阅源",
  "it redirects to another site; add the address that it has moved to": "它跳转到了别的网站，请添加新地址",
  "the bot refused the message's body": "机器人不接受这条消息",
  "the exchange broke off": "通信中断",
  "too many redirects": "重定向次数过多",
  "it redirects to an address that is not valid": "它跳转到了无效的地址",
  "the answer is over the limit of (\\S+) bytes": "响应超过了 $1 字节的上限",
  "the feed declares XML entities.*": "订阅源声明了 XML 实体，出于安全不予读取",
  "the feed could not be read": "无法解析订阅源",

  // Forms.
  "this feed is already watched": "已经添加过这个订阅源",
  "url: must be a whole address.*": "请填写以 http:// 或 https:// 开头的完整地址",
  ".*a webhook needs a secret.*": "Webhook 需要签名密钥",
  "^(label|name): String should have at least.*": "名称不能为空",
  "String should have at most (\\d+) characters": "不能超过 $1 个字符",
  "(.+) stands for none of the topics.*": "$1 表示“与我无关”，请换一个名称",
  "a subscription uses this label.*": "有订阅在用这个主题，请先修改订阅",
  "this label still has examples.*": "这个主题还有样本，请先把它们改到别的主题",
  "an empty text cannot be judged": "空白条目无法审核",
  "^there is no (item|label|judgement|subscription|push|feed) .*": "它已不存在或已变动，请刷新页面",
  "the page's X-CSRF-Token.*": "登录状态已变，请刷新页面",
  "send the service's token.*": "请重新登录",
  "the database failed (.*); send.*": "数据库出错 $1，请重试",

  // Uploads.
  "the request is over the limit of (\\S+) bytes.*": "超过了 $1 字节的上限，请拆开上传",
  ": [^:]* over the limit of .*": "：内容超过了上限，请拆开上传",
  ": item (\\d+), (\\w+): ": "：第 $1 条的 $2 ",
  ': [^]*the heading "text"': "：分不清正文在哪一列，请把那一列的表头写成“正文”",
  ': [^]*the heading "id"': "：分不清编号在哪一列，请把那一列的表头写成“id”",
  ": it has the sheets (.*); save.*": "：有多个工作表（$1），请分别存成文件",
  ": line ([\\d,]+) has a byte.*": "：第 $1 行有无法识别的字符，请改正后另存为 UTF-8 编码",
  ": line ([\\d,]+) is in UTF-8, and other lines.*": "：第 $1 行是 UTF-8 编码，其他行不是，请统一另存为 UTF-8 编码",
  ": it (is not valid|is not text).*": "：无法按文本读取，请另存为 UTF-8 编码",
  ": it is damaged, or not the .*": "：文件已损坏，或与扩展名不符",
  ": it needs a password.*": "：文件有密码或格式太旧，请另存一份不带密码的",
  ": [^:]*run OCR.*": "：只有图片，请先做文字识别",
  ": archives are not read.*": "：请先解压",
  ": [^:]* not read; save \\w+ as ([.\\w]+).*": "：不支持这种格式，请另存为 $1",
  ": line (\\d+) is not valid JSON.*": "：第 $1 行不是有效的 JSON",
  ": line (\\d+) has (\\d+) cells, but the table has (\\d+) .*": "：第 $1 行有 $2 格，而表格只有 $3 列",
});

export function reason(english) {
  const chinese = REASONS.reduce((text, [pattern, words]) => text.replace(new RegExp(pattern), words), english);
  return chinese === english ? `出错了（${english}）` : chinese;
}
