//! Writes the demo's files into `inbox`, or into the folder given as the argument.
//!
//! No clock is read and all noise is seeded, so a second run gives the same bytes.

mod archives;
mod camera;
mod graphics;
mod home;
mod letter;
mod money;
mod notes;
mod office;
mod ooxml;
mod page;
mod paint;
mod receipts;
mod scenery;
mod travel;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let inbox = Path::new(env!("CARGO_MANIFEST_DIR")).join("inbox");
    let dir = env::args_os().nth(1).map_or(inbox, PathBuf::from);
    let files = [
        ("IMG_2041.jpg", receipts::groceries_photo()),
        ("scan0001.pdf", receipts::hardware_scan()),
        ("download.pdf", receipts::headphones()),
        ("view.html", receipts::bookshop()),
        ("document.pdf", money::plumber_invoice()),
        ("document (1).pdf", money::plumber_invoice()),
        ("dok_0048213.pdf", money::german_invoice()),
        ("file_8841.pdf", money::electricity_invoice()),
        ("getfile.pdf", money::bank_statement()),
        ("export.csv", money::bank_export()),
        ("a7f3c9e1.pdf", travel::flight()),
        ("print.pdf", travel::hotel()),
        ("message.eml", travel::train_mail()),
        ("pass.pkpass", travel::ferry_pass()),
        ("EM200_EN_v3.pdf", home::espresso_manual()),
        ("attachment.pdf", home::washer_warranty()),
        ("DSC_0417.jpg", scenery::sunset()),
        ("IMG_1877.jpg", scenery::mountains()),
        ("IMG_1952.jpg", scenery::city_at_night()),
        ("image.png", graphics::logo()),
        (
            "Screenshot 2026-09-14 at 10.42.07.png",
            graphics::screenshot(),
        ),
        ("Document1.docx", office::notice_to_landlord()),
        ("doc_0312.docx", office::korean_notice()),
        ("Book1.xlsx", office::budget()),
        ("Presentation1.pptx", office::garden_slides()),
        ("Untitled.md", notes::RECIPE.into()),
        ("Untitled 2.md", notes::MEETING.into()),
        ("new 1.txt", notes::PACKING_LIST.into()),
        ("settings.json", notes::SETTINGS.into()),
        ("invite.ics", notes::invitation()),
        ("tidepool_1.4.2_all.deb", archives::installer()),
        ("files.zip", archives::website()),
        (
            "Unconfirmed 482913.crdownload",
            archives::partial_download(),
        ),
    ];
    fs::create_dir_all(&dir)?;
    for (name, bytes) in &files {
        fs::write(dir.join(name), bytes)?;
    }
    println!("Wrote {} files to {}", files.len(), dir.display());
    Ok(())
}
