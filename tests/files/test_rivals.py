"""Files whose first reading is plausible and wrong. Each must be asked about, or read rightly."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

import markov_core as mc
from tests.files.reading_helpers import answers, read, spelled, transitions


def table(rows):
    return rows.replace("|", "\n")


def log(header, *times):
    """Two subjects, whose rows stand in the order of these times and hold a b c and b b a."""
    rows = [
        (who, *pair)
        for who, path in enumerate(("abc", "bba"))
        for pair in zip(times, path, strict=True)
    ]
    return f"id,{header},state\n" + "".join(f"{w},{t},{s}\n" for w, t, s in sorted(rows))


ASKED = [
    ("cookie;channel|1;a, b|2;c|3;b, a", "a b | c | b a"),
    ("home,id,choice|1,1,a|1,2,b|1,3,c|2,1,b|2,2,b|2,3,a", "a b c | b b a"),
    ("shop,Jan,Feb,Mar,Total|x,a,b,c,7|y,b,b,a,4", "a b c | b b a"),
    ("day,Oslo,Rome,Bern|1,0,1.0,1|2,1,0.0,0|3,1,1.0,0", "0 1 1 | 1 0 1 | 1 0 0"),
    ("job,date,stage|5,2024-03-09,c|5,2024-03-09,b|4,2024-03-07,b|4,2024-03-07,a", "b c | a b"),
    ("id,plan,first,last|1,a,2023-01,2023-02|1,b,2023-03,2023-03", "a a b"),
    ("id,current,previous,before that|1,c,b,a|2,a,b,b|3,b,a,c", "a b c | b b a | c a b"),
    ("booked;contacts|1;a, b|0;c|0;b, a", "a b booked*1 | c not booked*1 | b a not booked*1"),
    ("trip;legs|T0;x a / y b|T1;y b|T2;y b / x a", "x a y b | y b | y b x a"),
    ("field;crops|1;a x2, b x1|2;b x2", "a a b | b b"),
    ("stage,epochs|a,2|b,3|c,1|a,4", "a a b b b c a a a a"),
    (
        "path,users,conversion rate|a > b,8,25%|b,5,0%",
        "a b conversion rate*2 | a b not conversion rate*6 | b not conversion rate*5",
    ),
    ("user,s1,s2,s3|u1,a,b,<PAD>|u2,b,<PAD>,<PAD>|u3,a,a,b", "a b | b | a a b"),
    ("day,event|1,|2,a|3,|4,|5,b|6,a|7,", "none a none none b a none"),
    ("id,from,to,status|1,1,2,1|1,1,3,0|2,1,2,0|2,1,3,1", "1 2*1 | 1 3*0 | 1 2*0 | 1 3*1"),
    ("ship,event,port,day|x,in,a,1|x,out,a,2|x,in,b,4|x,out,b,7|x,in,c,9|x,out,c,15", "a b c"),
    (
        "firm,source,year,rating|x,N,2001,a|x,N,2002,b|x,S,2003,c|x,S,2004,c|x,N,2005,a",
        "a b a | c c",
    ),
    (log("days_ago", 9, 4, 1), "a b c | b b a"),
    (log("visit", "Baseline", "Week 2", "Week 12"), "a b c | b b a"),
    (log("Termin", "Fall 2019", "Spring 2020", "Fall 2020"), "a b c | b b a"),
    (log("term", "2019F", "2020S", "2020F"), "a b c | b b a"),
    (log("visit", "pre", "mid", "post"), "a b c | b b a"),
    ("game,clock,play|1,11:40,a|1,9:02,b|1,0:31,c|2,12:00,b|2,7:15,a", "a b c | b a"),
    ("id,date,nth,state|1,2020-01-01,2,b|1,2020-01-01,1,a|1,2020-01-03,3,c", "a b c"),
    ("song,bar,beat,state|x,2,1,c|x,1,2,b|x,1,1,a|y,1,2,b|y,1,1,b|y,2,1,a", "a b c | b b a"),
    ("c_2000,c_2010,area|a,b,2.5|b,a,1.5|a,a,0.5", "a b*2.5 | b a*1.5 | a a*0.5"),
    ("id,pay_1,pay_2,pay_3|1,c,b,a|2,a,b,b", "a b c | b b a"),
    ("id,t,t-1,t-2|1,c,b,a|2,a,b,b", "a b c | b b a"),
    ("mouse1,mouse2|a,b|b,b|c,a", "a b c | b b a"),
    ("id,first,sex,m3,m6|1,a,M,b,c|2,b,F,b,a", "a b c | b b a"),
    ("id,w1,w2,w3|1,a,b,0|2,b,a,b", "a b | b a b"),
    ("id,w1,w2,w3|1,1,-9,2|2,2,3,1", "1 _ 2 | 2 3 1"),
    ("a,b,a,30|b,b,a,12|a,a,b,7", "a b a*30 | b b a*12 | a a b*7"),
    ("id,state,begin,n|1,a,1,2|1,b,3,1|1,a,4,2|1,b,6,1", "a a b a a b"),
    ("id,seq|1,a/2-b/1|2,b/2", "a a b | b b"),
    ("id,seq|1,2a1b|2,2b", "a a b | b b"),
    (
        "user,time,page,deal|1,1,a,signed|1,2,b,signed|2,1,b,declined|2,2,a,declined",
        "a b signed | b a declined",
    ),
    ("journey,step,page,homes|1,1,a,30|1,2,b,30|2,1,b,7|2,2,a,7", "a b*30 | b a*7"),
    ("user,t,task,phase|1,1,a,on|1,2,a,off|1,3,b,on|1,4,b,off|1,5,c,on|1,6,c,off", "a b c"),
    ("path,no_sale,sale|a > b,7,2|b,9,0", "a b sale*2 | a b no_sale*7 | b no_sale*9"),
    ("path,n|a > b,3|a > NA,5", "a b*3 | a NA*5"),
    ("id,t1,t2,t3|1,a,b,#|2,b,a,b", "a b | b a b"),
    ("game,rallies|1,HHAH|2,AAHA|3,HAH", "H H A H | A A H A | H A H"),
    ("id,start,y1,y2,end|1,a,b,b,c|2,b,b,c,a", "a b b c | b b c a"),
    ("id,Intake,m6,m12,Discharge|x,a,b,b,c|y,b,b,a,c", "a b b c | b b a c"),
    ("id,time,status,substatus|1,1,x,a|1,2,x,b|1,3,y,c|1,4,x,a", "a b c a"),
    ("id,seq|1,WWL;LW|2,LLW;WLW", "W W L _ L W | L L W _ W L W"),
    (
        "id,time,state,deal|1,1,a,signed|1,2,b,signed|2,1,b,declined|2,2,a,declined",
        "a b signed | b a declined",
    ),
    ("ch,sex|0110,F|1001,M", "0 1 1 0 | 1 0 0 1"),
    ("Pfad,Nutzer|a > b,7|b > a,7|a > a,2", "a b*7 | b a*7 | a a*2"),
    (
        "user_id,time,channel,revenue|1,1,a,0|1,2,b,25|2,1,b,0|2,2,a,0",
        "a b revenue | b a not revenue",
    ),
    ("id,time,state,Typ|1,1,a,x|1,2,a,y|1,3,a,z|1,4,b,x|1,5,b,y|1,6,b,z", "a b"),
    ("week,Mon,Tue,Wed,Thu,Fri,Sat,Sun|1,a,a,a,a,a,a,b|2,b,b,b,b,b,b,a", "a " * 6 + "b " * 7 + "a"),
]


@pytest.mark.parametrize(("text", "meant"), ASKED)
def test_a_question_leads_to_what_the_owner_meant(text, meant):
    with pytest.raises(mc.Undecided):
        read(table(text))
    readings = (spelled(data) for data in answers(table(text)))
    assert any(meant in (each, each.replace(" _", "")) for each in readings)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Paid Search › Mail|Mail › Paid Search", "Paid Search Mail | Mail Paid Search"),
        (
            "path|Paid Search / Mail|Mail / Paid Search|Mail",
            "Paid Search Mail | Mail Paid Search | Mail",
        ),
        ('id,path|1,"{a,b}"|2,"(b,a,a)"', "a b | b a a"),
        ("id,time,state|1,1,-1|1,2,0|1,3,1", "-1 0 1"),
        ("state,date,price|a,Jan 1 2000,39.81|b,Feb 1 2000,36.35|a,Mar 1 2000,43.22", "a b a"),
    ],
)
def test_these_need_no_question(text, meant):
    data = read(table(text))
    assert spelled(data) == meant
    assert "Paid" not in data.states


@pytest.mark.parametrize("raters", [True, False])
def test_a_column_splits_a_subject_if_states_follow_from_it(raters):
    """The walks seldom stay put, so it is their order that shows which rows belong together."""
    random, rows, counts = Random(1), [], Counter()
    for firm in range(20):
        walks = {}
        for day in range(12):
            source = random.choice("NS")
            walk = walks.setdefault(source if raters else "", [])
            walk.append((walk[-1] + random.choice([0, 1, 1, 1])) % 4 if walk else firm % 4)
            rows.append(f"{firm},{day**2},{source},{walk[-1]}")
        counts.update(pair for walk in walks.values() for pair in pairwise(map(str, walk)))
    text = "\n".join(["id,time,source,state", *rows])
    assert transitions(next(answers(text, questions=int(raters)))) == counts


def test_an_id_beside_pairs_is_no_count():
    text = table("voter,last_vote,this_vote|1,a,a|2,b,c|3,b,a|4,c,a")
    assert spelled(next(answers(text))) == "a a | b c | b a | c a"


def test_the_order_of_the_times_can_be_given():
    text = log("visit", "pre", "mid", "post")
    assert spelled(read(text, time="visit", time_order=["pre", "mid", "post"])) == "a b c | b b a"
    assert spelled(read(text, time_order=["pre", "mid", "post"])) == "a b c | b b a"
    assert "a b c | b b a" in map(spelled, answers(text, time="visit"))
    with pytest.raises(mc.MarkovError, match="“post” is not a label in the order"):
        read(text, time="visit", time_order=["pre", "mid"])
    with pytest.raises(mc.MarkovError, match="run forwards"):
        read("date,state\n2020-01-01,a\n2020-01-02,b", time_order="falling")


def test_rows_that_are_written_twice_are_named():
    data = read("id,time,state\n1,1,a\n1,1,a\n1,2,b")
    assert any("1 row with the time and state of the row before" in note for note in data.notes)


def test_lengths_beside_times_make_spells_for_rates():
    text = "id,state,begin,n\n1,a,1,2\n1,b,3,1\n1,a,4,6"
    data = read(text, time="begin", lasts="n", every="row")
    assert mc.fit_rates(data, observed="changes").rate("a", "b") == pytest.approx(1 / 8)


def test_a_category_of_the_states_does_not_split_a_subject():
    text = table("user,time,section,page|1,1,x,a|1,2,y,b|1,3,x,c|1,4,y,d|1,5,x,a")
    assert spelled(read(text, state="page")) == "a b c d a"


def test_a_small_panel_of_amounts_needs_bins():
    with pytest.raises(mc.Undecided, match="bins"):
        read(table("shop,Jan,Feb,Mar|a,90,104,120|b,127,141,173|c,164,182,226"))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("path|ad × 2 > mail|mail > ad × 3|2 × 4 > ad", "ad ad mail | mail ad ad ad | 2 × 4 ad"),
        ("rownames,weather,walk|1,a,0|2,b,1|3,a,0|4,c,1|5,a,0", "a b a c a"),
        ("time,state,reply_id|1,a,|2,b,7|3,a,|4,c,|5,a,7", "a b a c a"),
        (
            "day,weather,remark|1,a,so cold and so wet|2,b,and so very cold|3,a,cold and very wet",
            "a b a",
        ),
        ("id,season,state|1,98/99,a|1,99/00,b|1,00/01,c", "a b c"),
        ("hh,wave,tenure|1,1,a|1,2,b|2,1,b|2,2,a|3,1,a|3,2,a", "a b | b a | a a"),
    ],
)
def test_the_likeliest_reading_is_the_right_one(text, meant):
    assert spelled(next(answers(table(text)))) == meant
