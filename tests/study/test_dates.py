from datetime import date

import pytest

from quizzer.common.errors import UserError
from quizzer.common.language import speaking
from quizzer.study.dates import read_date

TODAY = date(2027, 3, 1)  # a Monday

READINGS = {
    "2027-03-19": "2027-03-19|2027/3/19|2027.3.19.|20270319|19/3|3/19|19.03.2027|03-19-2027|19 Mar|March 19th"
    "|19th of March 2027|Mar 19, 2027|Fri 19 March|friday 19/3|19-Mar-27|19/3/2027 9am|2027-03-19T09:00:00Z"
    "|the 19th|3月19日|2027年3月19号|三月十九日|２０２７－０３－１９| 2027–03–19 |19号|in 18 days|18天后"
    "|3月19日 周五|2027年3月19日（星期五）|3月19日上午9点|Friday, March 19, 2027 at 9:30",
    "2027-03-01": "today|今天|this monday|1 March",
    "2027-03-02": "Tomorrow|明天|tues",
    "2027-03-05": "friday|on Fri|this Friday|周五|本周五|星期五",
    "2027-03-12": "下周五|下个星期五|friday next week",
    "2027-03-07": "周日|星期天",
    "2027-03-15": "in 2 weeks|two weeks|两周后|+14d",
    "2027-04-04": "4/4|2027-04-04|2027-04-04 09:00",
    "2027-04-05": "2027-04-05|2027/4/5|5 April|20270405",
    "2028-01-20": "20 Jan|1月20日",
    "2028-02-29": "29 Feb",
}


@pytest.mark.parametrize(
    ("text", "day"), [(text, day) for day in READINGS for text in READINGS[day].split("|")]
)
def test_a_date_is_read_as_people_type_it(text, day):
    assert read_date(text, TODAY).isoformat() == day


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("04/05", "2027-04-05", "2027-05-04"),
        ("4.5.2027", "2027-04-05", "2027-05-04"),
        ("4/5/27 10:00", "2027-04-05", "2027-05-04"),
        ("next friday", "2027-03-05", "2027-03-12"),
        ("monday", "2027-03-01", "2027-03-08"),
        ("10", "2027-03-10", "2027-03-11"),
        ("Thu 19 March", "2027-03-18", "2027-03-19"),
        ("3月19日周四", "2027-03-18", "2027-03-19"),
    ],
)
def test_an_ambiguous_date_is_refused_with_both_readings(text, one, other, language):
    with speaking(language), pytest.raises(UserError, match=f"{one}.*{other}"):
        read_date(text, TODAY)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *(
            (text, "Cannot read")
            for text in [
                "",
                "soon",
                "March",
                "2027-03",
                "2027-02-30",
                "31/31",
                "9" * 50,
                "1" * 10**5,
                "nan",
                "10:30",
            ]
        ),
        ("2027-02-28", "past"),
        ("2072-03-19", "over a year"),
        ("in 9999 weeks", "over a year"),
    ],
    ids=lambda text: text[:20],
)
def test_other_dates_are_refused_with_the_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        read_date(text, TODAY)
