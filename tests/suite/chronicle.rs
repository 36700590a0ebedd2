//! Stories and the chronicle: what is in the files that the bot sends, and that they fit.

use std::path::Path;

use warcouncil::internals::present::chronicle::{Book, Front, MOST_BYTES, Part, Plan};
use warcouncil::internals::present::gazette::{Edition, Item};
use warcouncil::internals::present::text::escape;

use crate::play::play_file;

fn sent(folder: &Path, name: &str) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.to_str().unwrap().ends_with(name))
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_chronicle_tells_all_but_sealed_letters_and_rewound_steps() {
    let folder = tempfile::tempdir().unwrap();
    play_file("chronicle.play", Some(folder.path())).await;
    let pages: Vec<_> =
        sent(folder.path(), "chronicle.html").into_iter().map(|it| String::from_utf8(it).unwrap()).collect();
    let [posted, page] = &pages[..] else { panic!("{} pages", pages.len()) };
    assert!(!posted.contains("plots") && page.contains("Shared &lt;b&gt;plans&lt;&#x2F;b&gt; &amp; plots"));
    let told = [
        "<b>1st Banner</b>: Move to Ottercrag (G6)",
        "Where does it go? → ",
        "2d6 gave",
        "Victory for ",
        "Turning points",
    ];
    for told in told {
        assert!(page.contains(told), "{told}");
    }
    for untold in ["Sealed for ever", "Move to Avonton", "<i>", "<img src=x", "http:", "https:"] {
        assert!(!page.contains(untold), "{untold}");
    }
    let count = |tag| page.matches(tag).count();
    assert_eq!(["<script", "</title>", "<article", "class=\"map\"", "<img"].map(count), [0, 1, 6, 6, 8]);
    assert_eq!(
        ["<div", "<details", "<figure", "<ul"].map(count),
        ["</div>", "</details>", "</figure>", "</ul>"].map(count)
    );
    let mut links = page.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert!(links.all(|id| page.contains(&format!(" id=\"{id}\""))), "a link leads nowhere");
    // The players' reports stand under their game, which leads its turn.
    let third = page.split("id=\"turn-3\"").nth(1).unwrap();
    let [game, story] = [" lead\">", "in good order"].map(|text| third.find(text).unwrap());
    assert!(game < story && !third[game..story].contains("<p "));

    let film = sent(folder.path(), "campaign.gif").remove(0);
    assert_eq!(gif::Decoder::new(&film[..]).unwrap().into_iter().map(Result::unwrap).count(), 5);
}

#[test]
fn what_people_write_stays_text() {
    let nasty = "</title><script>alert('1')</script>\"><img src=x>";
    let mut book = Book::new(nasty, Plan { turns: 0, photos: 0 });
    let (item, marked) = (Item::new(escape(nasty), Vec::new()), escape(nasty));
    book.open_chapter(0, &Edition { headline: marked.clone(), lead: Some(item.clone()), ..Edition::default() });
    book.map(&[], nasty);
    book.item(&item, true);
    book.list(Part::Orders, &[], &marked, [format!("**{}**", escape("a **b** \\")), marked.clone()]);
    book.quote(Part::Story, &[], &marked, nasty, None);
    let (standings, realms) = (vec![marked.clone()], vec![marked.clone()]);
    let (headline, how, seal) = (marked.clone(), marked.clone(), marked);
    let page = book.finish(&Front { headline, how, standings, realms, seal, ..Front::default() });
    assert_eq!(["<script", "</title>", "<img"].map(|tag| page.matches(tag).count()), [0, 1, 1]);
    assert_eq!(page.matches("&lt;script&gt;alert(&#x27;1&#x27;)&lt;&#x2F;script&gt;&quot;&gt;").count(), 15);
    assert!(page.contains("<b>a **b** \\</b>"));
}

#[test]
fn a_campaign_of_any_length_fits_in_a_message_and_says_what_is_thinned() {
    for (turns, photos, said) in
        [(12, 84, "13 turns did not fit"), (41, 500, "120 of the 500 photos"), (3000, 1000, "about 1000")]
    {
        let plan = Plan { turns, photos };
        let (mut book, map, photo) = (Book::new("Long", plan), vec![0; plan.map_bytes()], vec![0; plan.photo_bytes()]);
        for turn in 0..=turns {
            if !book.open_chapter(turn, &Edition { headline: "\"".repeat(99), ..Edition::default() }) {
                continue;
            } else if plan.has_map(turn) {
                book.map(&map, &"x".repeat(1024));
            }
            for _ in 0..photos.div_ceil(turns) {
                let photo = book.takes_photo().then_some(&photo[..]);
                book.quote(Part::Story, &[], "Red", "", photo);
            }
            book.list(Part::Rolls, &[], "", std::iter::repeat("a roll ".repeat(30)));
        }
        let page = book.finish(&Front { map: Some((map, String::new())), ..Front::default() });
        assert!(page.len() <= MOST_BYTES && page.len() > MOST_BYTES / 2, "{turns}: {}", page.len());
        assert!(page.contains(said) && page.contains(&format!("id=\"zoom-{turns}\"")), "{turns}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_film_is_made_after_a_change_of_team() {
    let folder = tempfile::tempdir().unwrap();
    play_file("teams/film-after-a-change-of-team.play", Some(folder.path())).await;
    let film = sent(folder.path(), "campaign.gif").remove(0);
    assert!(gif::Decoder::new(&film[..]).unwrap().into_iter().map(Result::unwrap).count() > 1);
}
