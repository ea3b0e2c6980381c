//! What the Word, Excel and PowerPoint files say.

use crate::ooxml;

pub(crate) fn notice_to_landlord() -> Vec<u8> {
    ooxml::document(
        "Notice to end tenancy",
        &[
            "Date: November 20, 2026",
            "To: Orchard Lane Lettings",
            "I am writing to end my lease of Apartment 4B, 12 Orchard Lane, with three months' notice, as section 9 of our rental agreement allows.",
            "Please suggest a day to inspect the apartment and collect the keys, and tell me when the deposit will be returned.",
            "Yours faithfully,",
            "The tenant of Apartment 4B",
        ],
    )
}

/// A notice to residents that the lift will be stopped for its inspection.
pub(crate) fn korean_notice() -> Vec<u8> {
    ooxml::document(
        "승강기 정기 점검 안내문",
        &[
            "작성일: 2026년 3월 12일",
            "입주민 여러분께 알려 드립니다. 안전한 운행을 위해 아파트 승강기 정기 점검을 실시합니다.",
            "다음 주 목요일 오전 10시부터 오후 2시까지 엘리베이터 운행이 중단되오니 계단을 이용해 주시기 바랍니다.",
            "이용에 불편을 드려 죄송합니다.",
            "은하수마을 관리사무소",
        ],
    )
}

pub(crate) fn budget() -> Vec<u8> {
    ooxml::workbook(
        "Budget",
        &[
            "Household budget",
            "Category|Planned|Spent|Left",
            "Rent|1150|1150|0",
            "Groceries|380|342|38",
            "Utilities|140|128|12",
            "Transport|90|104|-14",
            "Holiday fund|250|250|0",
            "All|2010|1974|36",
        ],
    )
}

pub(crate) fn garden_slides() -> Vec<u8> {
    ooxml::slides(&[
        (
            "Bees on the roof",
            &["A proposal for two hives at the community garden"],
        ),
        (
            "Why keep bees",
            &[
                "Better pollination for every bed",
                "About 30 kg of honey a year",
                "Open days for schools",
            ],
        ),
        (
            "What we need",
            &[
                "Two hives and protective suits",
                "Four volunteers with a beekeeping course",
                "A windbreak on the north side",
            ],
        ),
    ])
}
