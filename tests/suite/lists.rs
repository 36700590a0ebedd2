//! Army lists in the formats that builders and spreadsheets save.

use std::io::{Cursor, Write};

use warcouncil::internals::engine::dice::{Secret, Subject};
use warcouncil::internals::engine::roster::{self, Unit};
use warcouncil::internals::lists::{self, MOST_BYTES};
use warcouncil::internals::simulate::game::draw;

const XML: &str = include_str!("../lists/warbands.ros");
const BUILDER: &str = include_str!("../lists/builder.txt");
const SHEET: &str = include_str!("../lists/sheet.csv");
const LINES: &str = include_str!("../lists/lines.txt");

/// One army in every layout, by its file's name.
fn layouts() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lists/layouts")).unwrap();
    let file = |file: std::fs::DirEntry| {
        (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())
    };
    let mut layouts: Vec<_> = folder.map(Result::unwrap).map(file).collect();
    layouts.sort();
    assert!(layouts.len() > 20);
    layouts
}

fn read(bytes: impl AsRef<[u8]>) -> String {
    match lists::read(bytes.as_ref()) {
        Ok(list) => [vec![roster::write(&list.units)], list.notes].concat().join("\n"),
        Err(faults) => format!("refused: {}", faults.join("\n")),
    }
}

fn pack(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

/// A few cuts, copies and changes, the same for each seed.
pub fn mangle(sound: &[u8], seed: u32) -> Vec<u8> {
    const PIECES: [&str; 14] =
        ["[", "]", "\"", "\n", "<", "/>", "é", "-", "99999999999", ",", "=", "{", "0", "\u{feff}"];
    let (mut bytes, secret) = (sound.to_vec(), Secret::from_seed(seed.into()));
    for round in 0..=seed % 4 {
        let die = |purpose, bound| draw(&secret, purpose, round, Subject::default(), bound);
        let from = die("from", bytes.len() + 1);
        let span = from..(from + die("span", 12)).min(bytes.len());
        let piece = match die("kind", 4) {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(3),
            2 => vec![die("byte", 256) as u8],
            _ => PIECES[die("piece", PIECES.len())].into(),
        };
        bytes.splice(span, piece);
    }
    bytes
}

#[test]
fn every_layout_gives_the_same_army_with_nothing_in_doubt() {
    let roleless =
        ["options-priced-apart", "table", "typed-columns", "typed-itemised", "typed-price-below", "warbands"];
    for (file, text) in layouts() {
        let list = lists::read(text.as_bytes()).unwrap_or_else(|faults| panic!("{file}: {faults:?}"));
        let found: Vec<_> = list.units.iter().map(|unit| (unit.name.as_str(), unit.models, unit.points)).collect();
        let [spearmen, knights] = if file == "age-of-sigmar-app.txt" { [1, 1] } else { [30, 10] };
        assert_eq!(found, [("Warden", 1, 160), ("Spearmen", spearmen, 300), ("Weir Knights", knights, 300)], "{file}");
        assert_eq!(list.notes, [""; 0], "{file}");
        let characters: Vec<_> = list.units.iter().map(Unit::is_character).collect();
        assert_eq!(characters, [!roleless.iter().any(|name| file.starts_with(name)), false, false], "{file}");
    }
}

#[test]
fn a_list_that_lost_a_line_or_had_a_figure_changed_is_never_wrong_in_silence() {
    // Old World Builder's own file states no total.
    for (file, text) in layouts().into_iter().filter(|(file, _)| !file.ends_with(".owb.json")) {
        let lines: Vec<_> = text.lines().collect();
        let priced = (0..lines.len()).filter(|&at| lines[at].contains("300") || lines[at].contains("160"));
        for at in priced {
            for instead in [String::new(), lines[at].replace("300", "340").replace("160", "16")] {
                let changed = [&lines[..at], &[instead.as_str()], &lines[at + 1..]].concat().join("\n");
                if let Ok(list) = lists::read(changed.as_bytes()) {
                    assert!(roster::total(&list.units) == 760 || !list.notes.is_empty(), "{file}:\n{changed}");
                }
            }
        }
    }
}

#[test]
fn the_total_decides_what_a_line_cannot_show() {
    let cases: [(&str, &[u32]); 9] = [
        ("Karl 100\n  Sword 25\n20 Spearmen 200\nTotal 300", &[100, 200]),
        ("Karl 100\n  Sword 25\n20 Spearmen 200\nTotal 325", &[125, 200]),
        ("Karl (100 pts), sword (25 pts)\n20 Spearmen (200 pts)\nTotal 325", &[125, 200]),
        ("Karl 100\n2x5 Hounds 90\nTotal 280", &[100, 90, 90]),
        ("Karl 100\n2x5 Hounds 90\nTotal 190", &[100, 45, 45]),
        ("Karl 100\n2x Cannon 90\nTotal 280", &[100, 90, 90]),
        ("100 - Karl\n2x90 - 5 Hounds\n280", &[100, 90, 90]),
        ("Dragon 400\nOgres 200\nTrolls 200\nTotal 800", &[400, 200, 200]),
        ("Karl 90\nLeft wing 400\nOgres 200\nTrolls 200\nTotal 490", &[90, 200, 200]),
    ];
    for (typed, wanted) in cases {
        let list = lists::read_text(typed).unwrap();
        assert_eq!(Vec::from_iter(list.units.iter().map(|unit| unit.points)), wanted, "{typed}");
        assert_eq!(list.notes, [""; 0], "{typed}");
    }
}

#[test]
fn what_no_total_bears_out_is_told_with_its_line() {
    let cases = [
        ("Ford Watch (760 points)\n\nCHARACTERS\n\nWarden (160 points)", "says 760 points, but its units come to 160."),
        (
            "Host 420/500\nSpell Lore - Reeds (20 Points)\nKarl (200)\nOgres (200)",
            "a price: “Spell Lore - Reeds (20 Points)” (line 2)",
        ),
        (
            "Core (250)\n20 Spearmen (200)\n10 Archers (90)",
            "Line 1, “Core (250)”: the units of that section come to 290.",
        ),
        (
            "Karl 100 pts\nI spent 20 points on his sword\nOgres 200 pts",
            "a price: “I spent 20 points on his sword” (line 2)",
        ),
        ("20 Spearmen\nKarl, hero, 100", "having no points: “20 Spearmen” (line 1)"),
        ("Karl 100\n2x5 Hounds 90", "each at that price: “2x5 Hounds 90” (line 2)"),
        ("30 Spearmen, shields (30 pts), 300 pts", "Only the largest price was counted"),
        ("Karl, hero, 160 pts\n- 5 Scouts, 60 pts", "stand under another: “5 Scouts, 60 pts” (line 2)"),
        ("Dragon 400\nOgres 200\nTrolls 200", "Line 1, “Dragon 400”: taken as the title"),
        (
            "Dragon, 400 pts\nOgres, 200 pts\nTrolls, 200 pts",
            "Line 1, “Dragon, 400 pts”: it costs as much as all the rest",
        ),
    ];
    for (typed, note) in cases {
        assert!(read(typed).contains(note), "{}", read(typed));
    }
}

#[test]
fn a_file_that_is_no_list_is_refused_with_how_to_export_one() {
    let letter = "We met at the club on Friday and played until it was nearly time to close.\n".repeat(6);
    let strangers: [&[u8]; 10] = [
        b"",
        b"\x89PNG\r\n\x1a\n\xff\xfe\x00",
        b"20 Spearmen\n10 Archers\nCaptain",
        b"name,age\nAnn,34\nBen,51",
        b"200 g flour\n2 eggs\n300 ml milk",
        b"fn main() {\n    let width = 100;\n}",
        b"{\"name\": \"thing\", \"points\": 120}",
        b"<?xml version=\"1.0\"?><catalogue name=\"River Guard\"/>",
        b"<html><body><p>Page not found</p></body></html>",
        &[&letter, "The prize was 50 points."].concat().into_bytes(),
    ];
    for bytes in strangers {
        let said = read(bytes);
        assert!(said.starts_with("refused") && said.contains("From BattleScribe or New Recruit"), "{said}");
    }
}

#[test]
fn a_roster_gives_its_units_packed_or_not() {
    let wanted = "Maëlle Reed Queen, hero, 135 pts, general\n10x Eel Catchers, core, 75 pts\n\
        5x Salt & Iron, special, cavalry, 260 pts\nLeft out, as costing nothing: Standing stones.";
    assert_eq!(read(XML), wanted);
    assert_eq!(read(pack("Marsh host.ROS", XML.as_bytes())), wanted);
    assert!(read(XML.replace("470.0", "480")).contains("The list says 480 points, but its units come to 470."));
}

#[test]
fn a_builders_text_gives_its_units_and_not_its_title_or_options() {
    let wanted = "Warden Zoë, hero, 160 pts, general\nHedge Seer, hero, 100 pts, wizard\n\
        30x Spearmen, core, 300 pts\n14x Archers, core, 140 pts, scout\n\
        10x Knights of the Weir, special, 300 pts";
    for text in [BUILDER, &BUILDER.replace("===\n", ""), &BUILDER.replace("1000 pts", "1.000 Pkt.")] {
        assert_eq!(read(text), wanted);
    }
    assert!(read(BUILDER.replace('\n', " ")).contains("lost its line breaks"));
}

#[test]
fn a_sheet_is_read_by_its_header() {
    let wanted = "Warden Zoë, hero, cavalry, 160 pts, ld 9, item Thorn, item Old Ring\n\
        30x Spearmen, core, 300 pts, ld 7\n10x Knights of the Weir, special, cavalry, 1200 pts, ld 8";
    let titled = format!("My army,,\n\n{}", SHEET.replace("Points", "COST (pts)").replace("1200", "\"1,200\""));
    for text in [SHEET, &SHEET.replace(',', ";"), &SHEET.replace(',', "\t").replace("Thorn\t", "Thorn,"), &titled] {
        assert_eq!(read(text), wanted);
    }
    let faulty = "name,points,models\n\nOgres,12.3,3\nWolves,60,many\nKnights,1,200,5\nHorde,900,5000";
    let faults = lists::read(faulty.as_bytes()).unwrap_err();
    let wanted = [(3, "its points are “12.3”"), (4, "its models are “many”"), (5, "more cells"), (6, "1000 models")];
    assert_eq!(faults.len(), wanted.len(), "{faults:?}");
    for (fault, (line, why)) in faults.iter().zip(wanted) {
        assert!(fault.starts_with(&format!("Line {line},")) && fault.contains(why), "{fault}");
    }
}

#[test]
fn figures_and_totals_are_read_as_people_write_them() {
    let goblins = "21x Goblins, core, 53 pts";
    let knights = "10x Knights, core, 1200 pts";
    let spearmen = "30x Spearmen, core, 300 pts";
    let cases = [
        ("21 Goblins, core, 52.5 pts", goblins),
        ("21 Goblins, core, 52,5 pts", goblins),
        ("21 Goblins 52.50pts", goblins),
        ("Unit,Models,Points\nGoblins,21,52.5", goblins),
        ("10 Knights, 1,200", knights),
        ("10 Knights 1.200 pts", knights),
        ("10 Knights 1 200 pts", knights),
        ("Knights, 10 models, points: 1,200", knights),
        ("Knights,10,1200", knights),
        ("Knights,5,200", "5x Knights, core, 200 pts"),
        ("Knights,20,80 pts", "20x Knights, core, 80 pts"),
        ("30 Spearmen, shields (30 pts), 300 pts\nTotal: 300", spearmen),
        ("30 Spearmen @ 10 pts each", spearmen),
        ("30-man Spearmen-300", spearmen),
        ("30 Spearmen @ 10 pts = 300 pts", spearmen),
        ("1) 30 Spearmen, 300 pts\nSubtotal: 300\nTotal points 300", spearmen),
        ("Unit,Models,Cost,Total Points\nSpearmen,30,10,300", spearmen),
        ("Unit,Qty,Points (each),Total\nSpearmen,30,10,300\nSubtotal,,,300\nTotal points,,,300", spearmen),
        ("Unit,Points\n30 Spearmen,300", spearmen),
        ("+ Core [300pts] +\nSpearmen [300pts]: Musician [10pts]\n. 30x Spearman [290pts]", spearmen),
        ("Unit,Models,Points\nCharacters,,\nKarl,1,160", "Karl, hero, 160 pts"),
        ("## Characters [160 pts]\nKarl [160 pts]: Sword, General", "Karl, hero, 160 pts, general"),
        ("Bows, 90 pts", "Bows, core, 90 pts"),
        ("Unit,Models,Points\nKnights,1.0E+01,1200 pts.\nTotal,10,1200\nTotal,20,2400", knights),
        ("Total Carnage, rare, 200 pts", "Total Carnage, rare, 200 pts"),
        ("Seer, level 2 wizard, 135 pts", "Seer, hero, 135 pts, wizard"),
    ];
    for (typed, wanted) in cases {
        assert_eq!(read(typed), wanted, "{typed}");
    }
}

#[test]
fn a_priced_bullet_is_equipment_only_under_a_unit() {
    let units = "Karl, hero, 160 pts\n20x Spearmen, core, 180 pts";
    for typed in [
        "Karl, hero, 160 pts\n- Sword (20 pts)\n20 Spearmen, 180 pts\n- Musician (5 pts)",
        "- Karl, hero, 160 pts\n  • Sword (20 pts)\n- 20 Spearmen, 180 pts\n  ◦ Musician (5 pts)",
    ] {
        let note = "Taken as equipment that its unit's price includes: “Sword (20 pts)” (line 2) and “Musician";
        assert!(read(typed).starts_with(&format!("{units}\n{note}")), "{}", read(typed));
    }
    assert_eq!(read("- Karl, hero, 160 pts\n- 20 Spearmen, 180 pts"), units);
    assert_eq!(read("Karl, hero, 160 pts\n- 5 Scouts, 60 pts").lines().nth(1), Some("5x Scouts, core, 60 pts"));
    let headed = read("Karl, hero, 160 pts\nOtto, hero, 90 pts\nCore:\n- 10 Militia, 50 pts");
    assert_eq!(headed.lines().last(), Some("10x Militia, core, 50 pts"));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing_and_its_list_can_be_edited() {
    for text in layouts().iter().map(|(_, text)| text.as_str()).chain([XML, BUILDER, SHEET, LINES]) {
        let wide: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), text.replace('\n', "\r").into(), wide];
        saved.iter().for_each(|bytes| assert_eq!(read(bytes), read(text)));
        let units = lists::read(text.as_bytes()).unwrap().units;
        assert_eq!(lists::read_text(&roster::write(&units)).unwrap().units, units);
    }
}

#[test]
fn semicolons_part_the_units_of_a_single_line() {
    assert_eq!(read(LINES.replace('\n', "; ")), read(LINES));
    assert_eq!(read("Archers; core; 90 pts"), "Archers, core, 90 pts");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let bomb = pack("army.ros", &vec![b' '; MOST_BYTES + 1]);
    // The same, with its size understated in both headers.
    let mut liar = bomb.clone();
    let size = (MOST_BYTES as u32 + 1).to_le_bytes();
    for at in (0..bomb.len() - 4).filter(|&at| bomb[at..at + 4] == size) {
        liar[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    let laughs = "<!DOCTYPE r [<!ENTITY a \"aaaa\">]><roster name=\"&a;\"/>";
    let nested = |open: &str, close: &str| format!("<roster>{}{}</roster>", open.repeat(30_000), close.repeat(30_000));
    let refusals: [(Vec<u8>, &str); 14] = [
        (bomb, "at most 8 MB"),
        (liar, "ZIP is damaged"),
        (pack("sheet1.xml", b"<x/>"), "Save a spreadsheet as"),
        (nested("<forces><force>", "</force></forces>").into(), "nested over 32"),
        (format!("<roster>{}</roster>", "<a/>".repeat(200_001)).into(), "at most 200,000 entries"),
        (format!("<html>{}", "<b>".repeat(200_001)).into(), "at most 200,000 entries"),
        (format!("{}{}", "[{\"a\":".repeat(10_000), "}]".repeat(10_000)).into(), "JSON is damaged"),
        (laughs.into(), "damaged"),
        (XML.as_bytes()[..XML.find("<force name=\"Allies").unwrap()].into(), "XML is damaged"),
        (format!("unit,points\n{}", "Rats,5\n".repeat(61)).into(), "the most is 60"),
        ("Rats, 50 pts\n".repeat(20_000).into(), "at most 200 kB"),
        ("Rats\n".repeat(3001).into(), "at most 3,000 lines"),
        ("Rats 50\n".repeat(601).into(), "at most 600 entries"),
        ("Rats ".repeat(2000).into(), "6 kB in a line"),
    ];
    for (bytes, why) in refusals {
        let said = read(bytes);
        assert!(said.starts_with("refused") && said.contains(why), "{said}");
    }
}

/// `LIST_MUTATIONS` sets how many times each file is mangled, for a longer hunt.
#[test]
fn a_mangled_list_is_refused_with_a_reason_or_read_as_one_that_can_be_edited() {
    let rounds: u32 = std::env::var("LIST_MUTATIONS").map_or(25, |rounds| rounds.parse().unwrap());
    let texts = layouts().into_iter().map(|(_, text)| text).chain([XML, BUILDER, SHEET, LINES].map(String::from));
    let (mut read, mut refused) = (0, 0);
    for (sound, nth) in texts.map(String::into_bytes).chain([pack("a.ros", XML.as_bytes())]).zip(0..) {
        for seed in nth * rounds..(nth + 1) * rounds {
            match lists::read(&mangle(&sound, seed)) {
                Ok(list) => {
                    let again = lists::read_text(&roster::write(&list.units)).map(|again| priced(&again.units));
                    assert_eq!(again, Ok(priced(&list.units)), "seed {seed}");
                    read += 1;
                }
                Err(faults) => {
                    assert!(!faults.is_empty() && faults.iter().all(|fault| fault.len() < 600), "seed {seed}");
                    refused += 1;
                }
            }
        }
    }
    assert!(read > refused && refused > 0, "{read} were read, and {refused} refused");
}

fn priced(units: &[Unit]) -> Vec<(String, u32, u32)> {
    units.iter().map(|unit| (unit.name.clone(), unit.models, unit.points)).collect()
}
