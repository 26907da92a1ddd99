//! Each language's function words: the lists of NLTK and stopwords-iso, mended.

use std::borrow::Cow;

/// The words of reporting are here too, since every article has them.
const MORE_ENGLISH: &str = "\
    according across actually ago almost along already also although always among amongst another anybody anyone \
    anything anyway anywhere around away back became become becomes behind besides beyond came cannot come comes \
    could despite done either else enough etc even ever every everybody everyone everything far get gets getting \
    go goes going gone got however including indeed instead least less let like likely made make makes making many \
    may maybe meanwhile might mr mrs ms much must near nearly neither never next nobody none nothing often one \
    onto others otherwise per perhaps put quite rather really said say saying says see seem seemed seems seen \
    several shall since somebody someone something sometimes still take taken takes taking tell therefore thing \
    things though three throughout thus together told took toward towards two unless upon us use used using via \
    want well went whatever whether whose within without would yes yet";

/// Particles, pronouns, prepositions, numerals, classifiers and the lightest verbs and adverbs.
const CHINESE_CHARACTERS: &str = "\
    的地得了着过吗呢吧啊呀啦嘛哦哇哈呵哎唉嗯喔么之所者们我你您他她它咱俺谁啥这那哪此其该各每某本另何几\
    是有在为与和及或而但且并则即若如虽因故以于对把被从向往由自给让使将比跟同按据至到当等似\
    不没无未非别也都就还又再才只仅已曾正很太更最较挺却仍便亦均皆共约可能会要应须需想\
    一二两三四五六七八九十百千万亿零第半多少个些位名次种件条项只张家点年月日时号\
    上下中里内外前后间来去出起说称做用看好大小";

const CHINESE: &str = "\
    我们 你们 他们 她们 它们 咱们 自己 自身 大家 别人 他人 人们 人家 彼此 本身 各自 我的 你的 他的 她的 它的 \
    这个 这些 这种 这样 这么 这里 这儿 这边 这时 这次 这是 这一 那个 那些 那种 那样 那么 那里 那儿 那边 那时 哪个 \
    哪些 哪里 哪儿 什么 甚么 怎么 怎样 怎么样 怎么办 如何 为何 为什么 多少 如此 其中 其他 其它 其余 其次 其实 某个 \
    某些 每个 各个 各种 各位 任何 所有 一切 有些 有的 一些 一个 一种 一位 一名 一次 一点 一下 一样 一般 一起 一直 \
    一定 一旦 一边 一方面 另一方面 两个 许多 很多 不少 整个 全部 部分 另外 此外 此时 此次 此前 \
    以及 并且 而且 或者 或是 还是 还有 但是 可是 不过 然而 而是 只是 就是 也是 都是 不是 而言 来说 因为 由于 所以 \
    因此 因而 从而 于是 然后 如果 假如 若是 要是 即使 即便 哪怕 虽然 尽管 不管 无论 不论 只要 只有 除非 除了 否则 \
    既然 不仅 不但 甚至 何况 况且 与其 以便 以免 以致 之所以 总之 与此同时 同时 例如 比如 等等 的话 而已 是否 \
    是不是 能否 对于 关于 至于 有关 相关 根据 按照 依照 通过 经过 随着 为了 作为 针对 鉴于 直到 自从 \
    之前 之后 之间 之中 之一 之类 之外 以前 以后 以来 以上 以下 以外 以内 上述 左右 前后 当中 里面 上面 下面 \
    起来 出来 出去 上来 上去 下来 下去 过来 时候 当时 现在 目前 当前 如今 今天 昨天 今年 最近 最后 后来 首先 接着 \
    已经 曾经 正在 将要 仍然 依然 往往 常常 经常 总是 非常 十分 更加 比较 相当 尤其 特别是 几乎 大约 完全 根本 \
    当然 确实 真是 真的 果然 显然 似乎 好像 也许 或许 原来 分别 互相 没有 不会 不能 不要 不可 不得 不再 并不 并非 \
    可以 可能 能够 应该 应当 必须 需要 进行 加以 予以 使得 成为 具有 属于 得到 受到 认为 觉得 知道 看到 看来 所谓 \
    表示 指出 记者 报道 报导 本报 本报讯 日电 日讯";

const GREEK: &str = "\
    από είναι ήταν έχει έχουν είχε είχαν αλλά όμως ότι όπως όταν όπου ενώ αφού επειδή γιατί εάν ώστε μετά κατά προς \
    χωρίς μέχρι έως μεταξύ αντί επί υπό μέσα πάνω κάτω πριν τη της τους τις στα στις στους στης ένα ένας μια μία ενός \
    μιας έναν αυτό αυτή αυτά αυτός αυτοί αυτές αυτού αυτής αυτών αυτόν αυτήν αυτούς εκείνος εκείνη εκείνο οποίο οποία \
    οποίος οποίοι οποίες οποίου μου σου μας σας εγώ εμείς εσείς όλα όλοι όλες όλο κάθε άλλο άλλα πιο πολύ μόνο ακόμα \
    ακόμη επίσης ήδη εδώ εκεί τώρα τότε ούτε όχι ναι ως πώς έτσι όσο καθώς μπορεί πρέπει ωστόσο";

const SERBIAN: &str = "\
    је су сам си смо сте био била било били бити биће би ће ћу ћемо није нису да на за са од до из по код као али или \
    ни не па те јер ако кад када док због према после пре током између без око над под пред кроз уз се га му јој их им \
    ја ти он она оно ми ви они оне ме нас вас нам тај та то тог том тим овај ова ово ове ови овог који која које \
    коју којој којих којима што шта ко где како свој своје своју његов његова њен њихов све сви још већ само тако \
    такође више ли има може";

const UKRAINIAN: &str = "\
    на не по за від до із зі при через після перед між над щодо серед проти або чи ані бо якщо щоб ніж тому хоча ще \
    вже лише тільки ж же би ні тут там тоді його йому ним нього неї ній їй їм них ними мене мені нас ця ці цього цієї \
    цьому цій цих цим цю той того тих яка яке які якого яких якій якому яку свій своє свої свою своїх себе всі усі усе \
    буде будуть має може можна дуже хто";

const URDU: &str = "\
    کا کی کے کو نے سے میں پر تک اور یا کہ لیکن مگر اگر تو بھی ہی نہ نہیں ہے ہیں ہوں ہو تھا تھی تھے تھیں گا گی گے گیا \
    گئی گئے ہوا ہوئی ہوئے ہوتا ہوتی ہوتے ہونے رہا رہی رہے کر کرنے کرتا کرتی کرتے کریں کیا کیے دیا دی جا جائے جاتا \
    جاتی جانے سکتا سکتی سکتے یہ وہ اس ان انہوں انہیں اسے ہم آپ تم مجھے جو جس جن جب اب پھر کوئی کچھ کسی سب ہر اپنا \
    اپنی اپنے ایک لیے لئے ساتھ بعد پہلے طرف بارے والا والی والے بہت زیادہ صرف کیونکہ جبکہ تاہم یہاں وہاں کہا";

const TURKISH: &str = "\
    bir olarak olan oldu olduğu olduğunu ancak fakat kadar sonra önce göre karşı rağmen dolayı ayrıca değil \
    var yok ben sen onlar onun ona onu bunu bunun buna bunlar böyle kendi bütün diğer bile artık sadece şimdi mi dedi \
    nin nın nun nün in ın un ün ye yi yı yu te ta den dan ten tan nda nde ndan nden na daki deki taki teki";

/// What the library's list lacks. It has no Serbian, and its Urdu is garbled.
fn added(code: &str) -> &'static str {
    match code {
        "el" => GREEK,
        "en" => MORE_ENGLISH,
        "mr" => "किंवा त्यांनी त्यांना यांनी यांना यांच्या त्यांच्या करण्यात पर्यंत मध्ये साठी असल्याचे सांगितले",
        "ms" => "kerana iaitu bahawa daripada sahaja selepas manakala beliau berkenaan mahu semasa turut",
        "sr" => SERBIAN,
        "tr" => TURKISH,
        "uk" => UKRAINIAN,
        "ur" => URDU,
        "zh" => CHINESE,
        _ => "",
    }
}

/// Words in the library's list that can be the subject of news.
fn removed(code: &str) -> &'static str {
    match code {
        "ar" => "دولار دينار ريال درهم ليرة جنيه قرش يورو ين يوان شيكل علم ذهب",
        "az" => "faiz",
        "bg" => "време глас екип живот новина син смях юмрук евтин автентичен главен мокър",
        "ca" => "estat",
        "cs" => "design email strana",
        "en" => "haven ma won",
        "es" => "estado estados sentido sentidos",
        "fa" => "جناح حق خدمات",
        "fr" => "été",
        "hi" => "घर वर्ग",
        "id" | "ms" => "bapak ibu bekerja kasus masalah",
        "mr" => "पाटील काम माहिती",
        "vi" => "con cây nhà người răng số",
        _ => "",
    }
}

/// Letters that the library's list has in another code page or an older form, and the right ones.
fn respelled(code: &str) -> &'static [(char, char)] {
    match code {
        "fa" => &[('ي', 'ی'), ('ك', 'ک')],
        "hu" => &[('õ', 'ő'), ('û', 'ű')],
        "lt" => &[
            ('à', 'ą'),
            ('è', 'č'),
            ('æ', 'ę'),
            ('ë', 'ė'),
            ('á', 'į'),
            ('ð', 'š'),
            ('ø', 'ų'),
            ('û', 'ū'),
            ('þ', 'ž'),
        ],
        "ro" => &[('ş', 'ș'), ('ţ', 'ț')],
        _ => &[],
    }
}

/// A language's function words. Chinese ones are Simplified. Some are not yet normalised, and some come twice.
pub(super) fn function_words(code: &str) -> impl Iterator<Item = Cow<'static, str>> {
    let (library, characters) = match code {
        "zh" => (None, CHINESE_CHARACTERS),
        "ur" => (None, ""),
        // Serbian in Latin letters has the function words of Croatian.
        "sr" => (stop_words::lookup("hr"), ""),
        // The Malay list is of common words, such as "economy" and "police". Indonesian has its function words.
        "ms" => (stop_words::lookup("id"), ""),
        _ => (stop_words::lookup(code), ""),
    };
    let (removed, letters) = (removed(code).split(' ').collect::<Vec<_>>(), respelled(code));
    let library =
        library.unwrap_or_default().iter().map(|word| word.trim()).filter(move |word| !removed.contains(word));
    let words = library.chain(added(code).split_whitespace()).chain(characters.split_inclusive(|_| true));
    words.flat_map(move |word| {
        let right = |letter| letters.iter().find(|&&(wrong, _)| wrong == letter).map_or(letter, |&(_, right)| right);
        let is_wrong = !letters.is_empty() && word.chars().any(|letter| right(letter) != letter);
        [Cow::Borrowed(word)].into_iter().chain(is_wrong.then(|| word.chars().map(right).collect()))
    })
}

#[cfg(feature = "chinese")]
pub(super) fn is_function_character(simplified: char) -> bool {
    CHINESE_CHARACTERS.contains(simplified)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::language::codes;
    use crate::text::simplified;

    #[test]
    fn every_language_has_a_list_or_a_stemmer_under_its_code() {
        for code in codes() {
            assert!(function_words(code).count() > 20 || frostem::Stemmer::try_from_name(code).is_ok(), "{code}");
        }
    }

    #[test]
    fn the_chinese_list_is_simplified() {
        assert!(function_words("zh").all(|word| simplified(&word) == word));
    }
}
