//! Which languages a corpus is found to be in, and which words each document loses.

mod common;

use newsclust::{Corpus, Idf, Job, Language, Progress, Settings};

const ENGLISH: &str = "The war in the hills has cost the farmers most of their harvest, and a man was hurt on the road";
const GERMAN: &str =
    "Der Minister war mit dem Ergebnis nicht zufrieden, und die Bauern haben sich auf einen Streik geeinigt";
const FRENCH: &str =
    "Le ministre et les maires de la région ont parlé dans une réunion sur le prix du blé pour cet hiver";

/// Each text's terms, and the corpus's languages.
fn read(texts: &[&str], language: Language) -> (Vec<Vec<String>>, Vec<String>) {
    let settings =
        Settings { language, min_df: Some("1".parse().unwrap()), keep_boilerplate: true, ..common::with_k(1) };
    let progress = Progress::default();
    let vectors = Job::new(&settings, &progress).vectorize(Corpus::from_texts(texts.to_vec())).unwrap();
    let counts = vectors.counts();
    let rows = counts.outer_iterator();
    let terms =
        rows.map(|row| row.indices().iter().map(|&term| vectors.terms[term as usize].clone()).collect()).collect();
    (terms, newsclust::fit(texts, &Settings { idf: Idf::None, ..settings }).unwrap().outcome.summary.languages)
}

#[track_caller]
fn assert_has(terms: &[String], present: &str, absent: &str) {
    let has = |word: &str| terms.iter().any(|term| term == word);
    assert!(present.split(' ').all(has) && !absent.split(' ').any(has), "{terms:?}");
}

#[test]
fn a_document_loses_only_its_own_languages_stop_words() {
    let texts = [vec!["Man dies in war", "War"], vec![ENGLISH; 30], vec![GERMAN; 8]].concat();
    let (terms, languages) = read(&texts, Language::Auto);
    assert_eq!(languages, ["en", "de"]);
    assert_has(&terms[0], "man war", "in");
    assert_has(&terms[1], "war", "");
    assert_has(&terms[2], "war man", "the was");
    assert_has(&terms[39], "minister", "war der die und");
}

#[test]
fn a_twentieth_of_a_corpus_is_enough_for_a_language() {
    let texts: Vec<_> = (0..600).map(|at| if at % 20 == 7 { FRENCH } else { ENGLISH }).collect();
    let (terms, languages) = read(&texts, Language::Auto);
    assert_eq!(languages, ["en", "fr"]);
    assert_has(&terms[7], "réunion", "et le de la les");
}

#[test]
fn six_languages_in_equal_parts_are_all_found() {
    let six = [
        (ENGLISH, "harvest", "the has"),
        (GERMAN, "streik", "der und mit"),
        (FRENCH, "hiver", "le les dans"),
        (
            "El gobierno y los alcaldes de la región hablaron del precio del trigo para el invierno con una empresa",
            "trigo",
            "el los del",
        ),
        (
            "Il governo e i sindaci della regione hanno parlato del prezzo del grano per questo inverno con gli operai",
            "grano",
            "il della gli",
        ),
        (
            "De regering heeft met de boeren over het graan gesproken, maar er is nog geen akkoord voor een staking",
            "graan",
            "het een heeft",
        ),
    ];
    let texts: Vec<_> = six.iter().cycle().take(36).map(|&(text, ..)| text).collect();
    let (terms, mut languages) = read(&texts, Language::Auto);
    languages.sort();
    assert_eq!(languages, ["de", "en", "es", "fr", "it", "nl"]);
    terms.iter().zip(six).for_each(|(terms, (_, present, absent))| assert_has(terms, present, absent));
}

#[test]
fn each_language_is_found_and_has_its_own_list_under_its_code() {
    for (code, text, present, absent) in [
        (
            "el",
            "Η κυβέρνηση είναι έτοιμη για τις εκλογές και ζητά στήριξη από τους πολίτες",
            "εκλογές",
            "από είναι τους",
        ),
        (
            "ro",
            "Guvernul și primarii din regiune au vorbit despre prețul grâului pentru această iarnă",
            "iarnă",
            "și din",
        ),
        (
            "sr",
            "Влада је рекла да ће избори бити одржани у јуну и да су грађани спремни за промене",
            "избори",
            "је да ће",
        ),
        (
            "uk",
            "Уряд заявив на засіданні, що вибори відбудуться після війни і не раніше від осені",
            "вибори",
            "на не що",
        ),
        (
            "es",
            "El Estado y los alcaldes de la región hablaron del precio del trigo para el invierno",
            "estado",
            "el los",
        ),
        (
            "bg",
            "Правителството ще обсъди със синдикатите новия бюджет, защото това е въпрос на живот за много хора",
            "живот",
            "ще със защото",
        ),
        ("mr", "सरकारने शेतकऱ्यांसाठी नवीन योजना जाहीर केली आहे आणि त्यामुळे अनेक गावांना पाणी मिळणार आहे", "पाणी", "आहे आणि"),
        (
            "ur",
            "حکومت نے کہا ہے کہ ملک میں انتخابات وقت پر ہوں گے اور عوام کو ووٹ کا حق ملے گا",
            "انتخابات",
            "نے ہے میں",
        ),
        (
            "lv",
            "Valdība ir nolēmusi, ka vēlēšanas notiks rudenī, bet par budžetu vēl jārunā ar pašvaldībām un skolām",
            "vēlēšanas",
            "ir ka bet",
        ),
        (
            "af",
            "Die regering het gesê dat hulle nie vir die boere sal betaal nie, maar ons kan baie van die koring verkoop",
            "koring",
            "nie hulle vir",
        ),
        (
            "lt",
            "Vyriausybė iš biudžeto skyrė pinigų mokykloms, tačiau dėl rinkimų dar nėra sprendimo ir jis už tai atsako",
            "rinkimų",
            "iš tačiau dėl",
        ),
    ] {
        for language in [Language::Auto, code.parse().unwrap()] {
            let (terms, languages) = read(&[text], language);
            assert_eq!(languages[0], code);
            assert_has(&terms[0], present, absent);
        }
    }
}

#[test]
fn malay_keeps_its_subjects() {
    let (terms, _) = read(&["Polis dan ekonomi kerana minyak"], "ms".parse().unwrap());
    assert_eq!(terms[0], ["ekonomi", "minyak", "polis"]);
}

#[test]
fn a_trade_mark_is_no_part_of_its_word() {
    assert_eq!(read(&["café Ferry™ ferry"], "en".parse().unwrap()).0[0], ["café", "ferry"]);
}
