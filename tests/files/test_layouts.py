"""Each layout, as people keep it, read with no option touched."""

import pytest

from markov_core.errors import MarkovError
from markov_core.files.choices import Undecided
from markov_core.files.sequence_file import read_sequences
from tests.files.reading_helpers import read, spelled

ONE_COLUMN = [
    ("a\nb\na\n", "a b a"),
    ("c\na\nb\na\nb\na\nb\n", "c a b a b a b"),
    ("5\n1\n2\n1\n2\n1\n2\n", "5 1 2 1 2 1 2"),
    ("01\n1\nNone\n1\n", "01 1 None 1"),
    ("state\nsun\nrain\n", "sun rain"),
    ("Weather\nsun\nrain\nfog\n", "sun rain fog"),
    ("Stimmung\nfroh\nmüde\nfroh\nmüde\nfroh\n", "froh müde froh müde froh"),
    ("x\n1\n2\n1\n", "1 2 1"),
    ('"x"\n"sun"\n"rain"\n"sun"\n"rain"\n', "sun rain sun rain"),
    ("0\nsun\nrain\nsun\nrain\n", "sun rain sun rain"),
    ("start\ncart\npay\ncart\npay\ncart\n", "start cart pay cart pay cart"),
    ("State 3\nState 1\nState 2\nState 1\nState 2\n", "State 3 State 1 State 2 State 1 State 2"),
    ("light rain\nsun\nlight rain\nsun\nsun\n", "light rain sun light rain sun sun"),
    ("ENSO phase\nEl Nino\nLa Nina\nEl Nino\nLa Nina\n", "El Nino La Nina El Nino La Nina"),
    ("My diary for May\n\nweather\nsun\nrain\nsun\n", "sun rain sun"),
    ("# from the roof\nsun\nrain\n# new observer\nsun\n", "sun rain sun"),
    ("a\nb\n\nb\na\na\n\n\n", "a b | b a a"),
    ("a\n\nb\n\nb\n\na\n\n", "a b b a"),
    ("a\r\r\nb\r\r\na\r\r\n", "a b a"),
    ("a\rb\r\na\nb", "a b a b"),
    ("a,\nb,\na,\n", "a b a"),
    (",a\n,b\n,a\n", "a b a"),
    ("a\nNA\nb\nnan\nNULL\nb\n#N/A\na\n", "a _ b _ _ b _ a"),
    ("#1\n#2\n#1\n#2\n#2\n", "#1 #2 #1 #2 #2"),
    ("0.5\n1.0\n0.5\n1.0\n0.5\n", "0.5 1.0 0.5 1.0 0.5"),
    ("a\nb\na\nb\ncount", "a b a b count"),
    ("AA\nAa\naa\nAa\n", "AA Aa aa Aa"),
    ("Sunny\nsunny\nsunny\nRAIN\nrain\nrain\n", "sunny sunny sunny rain rain rain"),
    ("AAA\nBBB\nAAA\nCCC\n", "AAA BBB AAA CCC"),
    (">50K\n<=50K\n>50K\n", ">50K <=50K >50K"),
    ("'=a\n'@b\n'=a\n", "=a @b =a"),
    ('"","x"\n"1","a"\n"2","b"\n"5","a"\n', "a b a"),
    (",state\n0,1\n1,2\n2,1\n", "1 2 1"),
    ("Unnamed: 0,0\n0,a\n1,b\n2,a\n", "a b a"),
    ('"weather"\n"1" "sun"\n"2" "rain"\n"3" "sun"\n', "sun rain sun"),
]
LINES = [
    ("a a b a b c", "a a b a b c"),
    ("sun\xa0rain\xa0sun", "sun rain sun"),
    ("a a b NA b b a", "a a b _ b b a"),
    ("1,2,1,3,\n", "1 2 1 3"),
    ("sun, rain, sun", "sun rain sun"),
    ("light rain,sun,light rain", "light rain sun light rain"),
    ("weather\nsun sun rain sun", "sun sun rain sun"),
    ("['a', 'b', 'a']", "a b a"),
    ("['a' 'b'\n 'a']", "a b a"),
    ("[[0 1 1]\n [1 0 1]]", "0 1 1 | 1 0 1"),
    ("array(['a', 'b',\n  'a'], dtype='<U1')", "a b a"),
    ("x = np.array([1, 2, 1])", "1 2 1"),
    ('[1] "a" "b" "b"\n[4] "a" NA  "b"\n', "a b b a _ b"),
    (" [1] a    <NA> b    a\nLevels: a b\n", "a _ b a"),
    ("[go] a b [go] a [end]", "[go] a b [go] a [end]"),
    ('x <- c("a", "b",\n "a")', "a b a"),
    ('my.seq <- c("a", "b", "a")', "a b a"),
    ("self.path = np.array([1, 2, 1])", "1 2 1"),
    ("[[1, 2, 1], [2, 2]]", "1 2 1 | 2 2"),
    ("a b c\nb a\nc", "a b c | b a | c"),
    ("a,b,c\nb,a\nc\n", "a b c | b a | c"),
    ("a,b,c,a\nb,a,,\nc,,,\n", "a b c a | b a | c"),
    ("home cart pay\nhome search\nhome", "home cart pay | home search | home"),
    ("u1,a,b,a\nu2,b,a\nu3,a,a,b,b\n", "a b a | b a | a a b b"),
    ("Session1,C9,C4,C9\nSession2,C4,C9\nSession3,C4,C4,C9,C9\n", "C9 C4 C9 | C4 C9 | C4 C4 C9 C9"),
    ("user,pages\nu1,a,b,a\nu2,b,a\nu3,a,a,b,b\n", "a b a | b a | a a b b"),
    ("1 1 \n6 7 7 7 6 \n2 \n6 1 7 \n", "1 1 | 6 7 7 7 6 | 2 | 6 1 7"),
    ("% Pages\n1 2 1\n% More\n2 2\n1\n", "1 2 1 | 2 2 | 1"),
    ("home\nhome cart\nhome cart pay\n" * 2, " | ".join(["home | home cart | home cart pay"] * 2)),
    ("a,b,a\nb,b,a\na,a,a\n", "a b a | b b a | a a a"),
    ("1,2,1,1\n2,2,1,2\n1,1,1,2\n", "1 2 1 1 | 2 2 1 2 | 1 1 1 2"),
]
LETTERS = [
    ("HTTHT", "H T T H T"),
    ("+-+--", "+ - + - -"),
    ("☀️☀️🌧️", "☀ ☀ 🌧"),
    ("0110100\n", "0 1 1 0 1 0 0"),
    ("HTTHT\nTTHH\n", "H T T H T | T T H H"),
    ("Tosses\nHTTHT\n", "H T T H T"),
    ("HTTHT HHTTT THTHH", "H T T H T H H T T T T H T H H"),
    ("id,sequence\n1,ACGT\n2,GGA\n", "A C G T | G G A"),
    (">one, a gene\nACG\ntNA\n>two\nGG\n", "A C G T _ A | G G"),
    (">protein\nMKN\nW*\n", "M K N W"),
]
SERIES = [
    (
        "Subject ID,x\n\ntype,start,end,duration\na,2020-01-01,2020-01-02,\n"
        "b,2020-01-02,2020-01-05,\na,2020-01-05,2020-01-06,\n",
        "a b a",
    ),
    ("date,state\n2020-01-02,b\n2020-01-01,a\n2020-01-03,c\n", "a b c"),
    ("2020-01-01,hail\n2020-01-02,sun\n2020-01-03,sun\n", "hail sun sun"),
    ("2003,c\n2002,b\n2001,a\n", "a b c"),
    ("YEAR,STATE\n2001,a\n2002,b\n2004,a\n2005,b\n", "a b _ a b"),
    ("Jahr;Lage\n2001;a\n2002;b\n2004;a\n2005;b\n", "a b _ a b"),
    (",0\n2020-01-02,b\n2020-01-01,a\n2020-01-03,a\n", "a b a"),
    ("month,state\n2020-01,a\n2020-02,b\n2020-03,a\n2020-05,b\n", "a b a _ b"),
    ("month,state\n201911,a\n201912,b\n202001,a\n202003,b\n", "a b a _ b"),
    ("date,state\n2020-01-31,a\n2020-02-29,b\n2020-03-31,a\n2020-05-31,b\n", "a b a _ b"),
    ("month,state\nJan-20,c\nDec-19,b\nNov-19,a\n", "a b c"),
    ("month,state\n1/2020,c\n12/2019,b\n11/2019,a\n", "a b c"),
    ("quarter,state\n2020Q1,b\n2019Q4,a\n2020Q2,c\n2020Q4,a\n", "a b c _ a"),
    ("period,state\nQ1 2020,b\nQ4 2019,a\nQ2 2020,c\n", "a b c"),
    ("week,state\n2020-W53,b\n2020-W52,a\n2021-W01,c\n", "a b c"),
    ("season,state\n2010/11,b\n2009/10,a\n2011/12,c\n2012/13,a\n2014/15,b\n", "a b c a _ b"),
    ("year,month,state\n2020,1,c\n2019,12,b\n2019,11,a\n2020,3,a\n", "a b c _ a"),
    ("Year,Month,state\n2020,Jan,c\n2019,Dec,b\n2019,Nov,a\n", "a b c"),
    ("year,quarter,state\n2020,Q1,c\n2019,Q4,b\n2019,Q3,a\n", "a b c"),
    ("year,week,state\n2021,1,c\n2020,53,b\n2020,52,a\n", "a b c"),
    ("day,month,year,state\n1,3,2020,c\n28,2,2020,a\n29,2,2020,b\n", "a b c"),
    ("Month,Day,state\n12,30,a\n12,31,b\n1,1,c\n", "a b c"),
    ("hour,state\n22,a\n23,b\n0,c\n1,a\n", "a b c a"),
    ("time,state\n22:00,a\n23:00,b\n00:00,c\n01:00,a\n", "a b c a"),
    ("day,weather\nMon,a\nTue,b\nWed,c\nThu,a\n", "a b c a"),
    ("day,weather\nDay 10,c\nDay 9,b\nDay 8,a\n", "a b c"),
    ("date,time,state\n2020-01-02,9:00,c\n2020-01-01,10:00,b\n2020-01-01,9:10,a\n", "a b c"),
    ("date,state\n13/01/2020,b\n12/01/2020,a\n14/01/2020,c\n", "a b c"),
    ("date,state\n1/13/20,b\n1/12/20,a\n1/14/20,c\n", "a b c"),
    ("date,state\n02.01.2020,b\n01.01.2020,a\n03.01.2020,c\n", "a b c"),
    ("date,state\n01/02/2020,b\n01/01/2020,a\n01/03/2020,c\n", "a b c"),
    ("date,state\n31/12/99,b\n01/01/00,c\n30/12/99,a\n", "a b c"),
    ("date,state\n31/12/68,b\n01/01/69,c\n30/12/68,a\n", "a b c"),
    ('date,state\n"Feb 1, 2020",c\n"Jan 31, 2020",b\n"Jan 30, 2020",a\n', "a b c"),
    ("date;state\n1. März 2021;c\n28. Februar 2021;b\n27. Februar 2021;a\n", "a b c"),
    ("date,state\n01-Feb-20,c\n31-Jan-20,b\n30-Jan-20,a\n", "a b c"),
    ("date,state\n01FEB2020,c\n31JAN2020,b\n30JAN2020,a\n", "a b c"),
    ("date,state\n20200201,c\n20200131,b\n20200130,a\n", "a b c"),
    ("time,state\n1/13/2020 1:00 PM,c\n1/13/2020 12:00 PM,b\n1/13/2020 11:00 AM,a\n", "a b c"),
    ("t,state\n2020-01-01T09:00Z,b\n2020-01-01T10:00+02:00,a\n2020-01-01T05:00-05:00,c\n", "a b c"),
    ("t,state\n2020-01-01 09:00:00.3 UTC,b\n2020-01-01 09:00:00.25 UTC,a\n", "a b"),
    ("t,state\nWed Jan 15 10:00:01 2020,b\nWed Jan 15 10:00:00 2020,a\n", "a b"),
    ("t,state\n15/Jan/2020:10:00:01 +0000,b\n15/Jan/2020:10:00:00 +0000,a\n", "a b"),
    (
        "date,state\n2024-01-04,a\n2024-01-05,b\n2024-01-08,c\n2024-01-10,a\n2024-01-11,b\n",
        "a b c a b",
    ),
    ("date,state\n2024-01-05,a\n2024-01-06,b\n2024-01-07,c\n2024-01-09,a\n", "a b c _ a"),
    ("time,state\n0,a\n60.4,b\n119.8,c\n240.1,a\n300,b\n", "a b c _ a b"),
    ("time;state\n1,5;c\n0,5;a\n1,0;b\n", "a b c"),
    ("time,state\n1,a\n4,b\n5,c\n19,a\n26,b\n", "a b c a b"),
    ("date,state\n2020-01-01,a\n2020-01-02,b\n,c\n2020-01-04,a\n", "a b _ a"),
    ("date,temp,sky\n2020-01-01,1.5,a\n2020-01-02,2.5,b\n2020-01-03,0.1,a\n", "a b a"),
    ("date,city,weather\n2020-01-01,Oslo,a\n2020-01-02,Oslo,b\n", "a b"),
    ("sep=;\ndate;state;\n2020-01-01;a;\n\n;;\n2020-01-02; b ;\n", "a b"),
    ("# date,state\n2020-01-01,a\n2020-01-02,b\n", "a b"),
    ("Station,Oslo\nExported,2024-01-05\n\ndate,state\n2020-01-01,a\n2020-01-02,b\n", "a b"),
    ("date,mm,state\n,(rain),\n2020-01-01,1,a\n2020-01-02,2,b\n2020-01-03,3,a\n", "a b a"),
    ("date,state\n2020-01-01,a\n2020-01-02,b\n2020-01-03,a\nTotal,3\n\nSource: us\n", "a b a"),
    ("date,state\n2020-01-01,a\n2020-01-02,b\ndate,state\n2020-01-03,a\n", "a b a"),
    ("date       state\n2020-01-01   a\n2020-01-02   b\n", "a b"),
    ("| date | state |\n|---|---|\n| 2020-01-01 | a |\n| 2020-01-02 | b |\n", "a b"),
    ('date,note,state\n2020-01-01,"x;\ny, ""z""",a\n2020-01-02,,b\n2020-01-03,,a\n', "a b a"),
]
LOGS = [
    ("id,state\n1,x\n1,x\n1,y\n2,z\n2,x\n", "x x y | z x"),
    ("1,x\n1,x\n1,y\n2,z\n2,x\n", "x x y | z x"),
    ("User ID,Page\nu1,a\nu2,c\nu1,b\nu2,a\n", "a b | c a"),
    ("user,time,page\n1,5,c\n2,1,a\n1,1,b\n1,1,a\n2,9,b\n", "b a c | a b"),
    ("u1,2,b\nu2,1,c\nu1,1,a\nu2,2,a\n", "a b | c a"),
    ("id,wave,state\n1,1,a\n1,2,b\n1,4,a\n2,1,b\n2,2,a\n2,3,a\n", "a b _ a | b a a"),
    (
        "event_id,user_id,ts,event\n1,7,1700000300,b\n2,7,1700000001,a\n3,8,1700000002,c\n",
        "a b | c",
    ),
    (
        "date,location,weather\n2020-01-01,X,a\n2020-01-02,X,b\n2020-01-01,Y,b\n2020-01-02,Y,b\n",
        "a b | b b",
    ),
    ("user,state,page\n1,OH,a\n1,OH,b\n2,NY,b\n2,NY,a\n", "a b | b a"),
    (
        "id,born,seen,status\n1,1980-01-01,2020-02-09,b\n1,1980-01-01,2020-01-05,a\n2,1990-01-01,2020-01-01,b\n2,1990-01-01,2020-05-11,a\n",
        "a b | b a",
    ),
    ("id,start,end,status\n1,2020-02-09,2020-03-01,b\n1,2020-01-05,2020-02-09,a\n", "a b"),
    ("user,time_spent,page\n1,30,a\n1,5,b\n1,12,c\n", "a b c"),
    ("user,date,step,page\n1,2020-01-01,2,b\n1,2020-01-01,1,a\n2,2020-01-02,1,b\n", "a b | b"),
    (
        "case:concept:name,concept:name,time:timestamp\nc,b,2020-01-02\nc,a,2020-01-01\nd,a,2020-01-01\n",
        "a b | a",
    ),
    (
        '"","PTNUM","age","years","sex","state"\n"1",7,52.4,0,0,1\n"2",7,53.5,1.1,0,2\n"3",8,29.5,0,1,1\n"4",8,30.7,1.2,1,1\n',
        "1 2 | 1 1",
    ),
    ("id,state\n1,a\n,b\n2,b\n,a\n", "a b | b a"),
    ("id,state\n1,a\n,c\n1,b\n2,b\n2,a\n", "a b | b a"),
    ("id,state\n1,a\n 1 ,b\n2,b\n", "a b | b"),
    (
        "time,visitor,device,page\n1,7,phone,a\n2,8,phone,b\n9,7,phone,b\n11,9,desk,a\n",
        "a b | b | a",
    ),
    ("id,seq,state\n1,2,b\n1,1,a\n2,1,b\n2,2,b\n", "a b | b b"),
    ("sequence,step,state\n1,2,b\n1,1,a\n2,1,b\n2,2,b\n", "a b | b b"),
]
PANELS = [
    ("id,2019,2020,2021\n1,a,b,a\n2,b,b,a\n", "a b a | b b a"),
    ("id,2019,2020,2021\n1,1,2,1\n2,2,2,1\n3,3,1,1\n", "1 2 1 | 2 2 1 | 3 1 1"),
    ("id,2021,2020,2019\n1,c,b,a\n2,b,b,a\n", "a b c | a b b"),
    ("id,2018,2019,2021,2022\n1,a,b,a,b\n2,b,b,a,a\n", "a b _ a b | b b _ a a"),
    ("id,sex,age,w1,w2,w3\n1,1,30,1,2,2\n2,2,41,2,,1\n3,1,52,1,1,\n", "1 2 2 | 2 _ 1 | 1 1"),
    ("id,t1,t10,t2,t3,t4,t5,t6,t7,t8,t9\n1,a,c,b,b,b,b,b,b,b,b\n", "a b b b b b b b b c"),
    ("name,Nov,Dec,Jan,Feb\nAnn,a,b,c,a\nBob,b,b,a,a\n", "a b c a | b b a a"),
    ("id,male,Nov.93,Dec.93,Jan.94\n1,no,a,b,c\n2,yes,b,b,a\n", "a b c | b b a"),
    ("id,2020-01-31,2020-02-29,2020-03-31,note\n1,a,b,a,ok\n2,b,b,a,\n", "a b a | b b a"),
    ("id,state_1,pay_1,state_2,pay_2\n1,a,10.5,b,11.5\n2,b,9.5,a,8.5\n", "a b | b a"),
    ('"","V1","V2","V3"\n"1",1,2,1\n"2",2,2,NA\n', "1 2 1 | 2 2"),
    (",0,1,2,3\n0,1,2,1,1\n1,2,2,1,2\n2,1,1,1,2\n", "1 2 1 1 | 2 2 1 2 | 1 1 1 2"),
    ("id,joined,m1,m2,m3\n1,2020-01-01,a,b,a\n2,2020-03-05,b,b,a\n", "a b a | b b a"),
    ("101,m,a,b,a\n102,f,b,b,a\n103,m,a,a,b\n", "a b a | b b a | a a b"),
    ("date,2020-01-01,2020-01-02,2020-01-03\nweather,a,b,a\n", "a b a"),
    ("step,run1,run2\n2,b,a\n1,a,a\n3,a,b\n", "a b a | a a b"),
    ("patient,session1,session2\n1,a,b\n2,b,b\n", "a b | b b"),
    ("Year,Q1,Q2,Q3,Q4\n2019,a,b,a,a\n2020,c,b,a,b\n", "a b a a c b a b"),
]
PATHS = [
    ("a > b > c\nb > a\n", "a b c | b a"),
    ("a>b>c", "a b c"),
    ("paid search -> email\nemail\n", "paid search email | email"),
    ("Journeys\na → b\nb → a → a\n", "a b | b a a"),
    ("path,count\na > b,3\nb > a,2\n", "a b*3 | b a*2"),
    ("a > b,3\nb > a,2\n", "a b*3 | b a*2"),
    ('path,count\na > b,"1,200"\nb > a,2\n', "a b*1200 | b a*2"),
    ("user_id,path\n7,a > b\n9,b > a\n", "a b | b a"),
    (
        "path;won;lost\ns > s > e;1;1\ne;1;3\ns;0;2\n",
        "s s e won*1 | s s e lost*1 | e won*1 | e lost*3 | s lost*2",
    ),
    (
        "path,total_conversions,total_conversion_value,total_null\na > b,1,9.5,2\n",
        "a b total_conversions*1 | a b total_null*2",
    ),
    ("path,converted\na > b,TRUE\nb,FALSE\n", "a b converted*1 | b not converted*1"),
    ('id,path\n1,"a,b,a"\n2,"b,a"\n', "a b a | b a"),
    ("id,sequence\n1,A-B-A\n2,B-B\n", "A B A | B B"),
    ("id,path\n1,\"['a', 'b']\"\n2,\"['b', 'b', 'a']\"\n", "a b | b b a"),
]
PAIRS = [
    ("from,to\na,b\nb,a\na,b\n", "a b | b a | a b"),
    ("To,From,N\nb,a,3\na,b,2\n", "a b*3 | b a*2"),
    ("source,target,value\na,b,3\nb,a,2\n", "a b*3 | b a*2"),
    ("id,date,rating_start,rating_end\n1,2020-01-01,A,B\n2,2020-01-01,B,B\n", "A B | B B"),
    ("state,next_state\na,b\nb,a\n", "a b | b a"),
    ("a,b\nb,a\na,a\nb,a\n", "a b | b a | a a | b a"),
    ("a,a\na,a\na,b\na,b\nb,a\nb,a\nb,b\n", "a a | a a | a b | a b | b a | b a | b b"),
    ("a,b,3\nb,a,2\na,a,7\n", "a b*3 | b a*2 | a a*7"),
    ("1,1,30\n1,2,12\n2,1,9\n2,2,41\n", "1 1*30 | 1 2*12 | 2 1*9 | 2 2*41"),
]


@pytest.mark.parametrize(
    ("text", "expected"), [*ONE_COLUMN, *LINES, *LETTERS, *SERIES, *LOGS, *PANELS, *PATHS, *PAIRS]
)
def test_reads_with_no_option(text, expected):
    assert spelled(read(text)) == expected


QUESTIONS = [
    (
        "ad,cart,pay,cart\nmail,cart\nad,pay\n",
        "state",
        "column 1",
        "ad cart pay cart | mail cart | ad pay",
    ),
    ("1,1\n1,2\n1,1\n2,2\n2,2\n2,1\n3,1\n3,2\n", "layout", "long", "1 2 1 | 2 2 1 | 1 2"),
    ("sun rain sun.", "recode", {"sun.": "sun"}, "sun rain sun"),
    ("date,code,sky\n2020-01-01,1,a\n2020-01-02,2,b\n2020-01-03,1,a\n", "state", "sky", "a b a"),
    (
        "year,state,party\n2000,OH,R\n2000,NY,D\n2004,OH,R\n2004,NY,D\n",
        "state",
        "party",
        "R R | D D",
    ),
    (
        "arm,id,day,state\nx,1,1,a\nx,1,2,b\ny,1,1,c\ny,1,2,a\n",
        "subject",
        "arm",
        "a b | c a",
    ),
    (
        "id,road1,road2,y2019,y2020\n1,p,q,a,b\n2,q,s,b,b\n",
        "state",
        ["y2019", "y2020"],
        "a b | b b",
    ),
    ("date,sky,wind\n2020-01-01,a,N\n2020-01-02,b,N\n2020-01-03,a,S\n", "state", "wind", "N N S"),
    (
        "user,session,page\n1,1,a\n1,1,b\n1,2,b\n1,2,a\n2,3,a\n",
        "subject",
        "session",
        "a b | b a | a",
    ),
    ("date,state\n01/02/2020,a\n02/01/2020,b\n05/07/2020,c\n", "dates", "day-first", "b a c"),
    (
        "date,Oslo,Rome\n2020-01-01,a,b\n2020-01-02,b,b\n2020-01-03,a,a\n",
        "layout",
        "columns",
        "a b a | b b a",
    ),
    (
        "id,before,during,later\n1,a,b,a\n2,b,b,a\n3,a,a,b\n",
        "layout",
        "wide",
        "a b a | b b a | a a b",
    ),
    ("t,agent,page\n1,ann,a\n4,bob,b\n5,ann,b\n19,bob,a\n", "subject", "agent", "a b | b a"),
    ("step,state\n1,a\n2,b\n3,a\n1,b\n2,b\n3,a\n", "time", "", "a b a b b a"),
    ("year,part,state\n2001,p,a\n2001,q,a\n2002,p,b\n2002,q,a\n", "subject", "", "a a b a"),
    ("id,trial,state\n1,1,a\n1,2,b\n1,3,c\n1,1,a\n1,2,b\n1,3,a\n", "time", "", "a b c a b a"),
    ("price\n1,5\n2,25\n0,75\n", "bins", "change", "up down"),
    ("path,yes,no\na > b,1,2\nb,0,3\n", "outcomes", ["yes", "no"], "a b yes*1 | a b no*2 | b no*3"),
]


@pytest.mark.parametrize(("text", "choice", "answer", "expected"), QUESTIONS)
def test_asks_where_it_cannot_tell(text, choice, answer, expected):
    with pytest.raises(Undecided) as caught:
        read(text)
    assert any(option.get(choice) == answer for option in caught.value.options)
    assert spelled(read(text, **{choice: answer})) == expected


DAYS = "date,state\n" + "".join(f"2020-01-{day},{'ab'[day % 2]}\n" for day in range(10, 20))
REFUSALS = [
    (b"date\n2020-01-01\n2020-01-02\n", "Only dates"),
    (b"", "empty"),
    (b" \n\n", "empty"),
    (b"date,state\n", "empty"),
    (b"[0 1 1 ... 1 0 1]", "printed with “...”"),
    (b"array([0, 1, 1, ..., 1, 0, 1], shape=(5000,))", "printed with “...”"),
    (b"time,user,page\n2020-01-01,1,\n2020-01-02,1,\n2020-01-01,2,\n", "Every state is missing"),
    (b"time,user\n2020-01-01,1\n2020-01-02,1\n2020-01-01,2\n2020-01-03,2\n", "Only dates"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text.*line 1"),
    (b"PK\x03\x04 cut short", "workbook"),
    (b"PAR1 cut short", "Parquet"),
    (DAYS + "2020-01-2", "Line 12 has 1 cell"),
    ("page\n" + "home\ncheckout\n" * 20 + "che", "Line 42, the last, seems cut short"),
    ("id,w1,w2,w3\n" + "".join(f"{n},a,b,a\n" for n in range(30)) + "30,a", "Line 32, the last"),
    (DAYS + '2020-01-20,"a', "Line 12 opens a quotation"),
    (DAYS.replace("14,a", "14,a,b"), "Line 6 has more cells"),
    (DAYS.replace("2020-01-14", "2020-02-31"), "Line 6: “2020-02-31” is not a date"),
    (DAYS.replace("2020-01-10", "soon"), "Line 2: “soon” is not a date"),
    (DAYS.replace("2020-01-", "XX/2020/I/"), "Line 2: “XX/2020/I/10” is not a date"),
    ("path,count\na > b,3\nb > a,-1\n", "Line 3: “-1” is not a count"),
    ("state\nNA\nNA\n", "Every state is missing"),
    ("0.9,0.1\n0.3,0.7\n", "matrix"),
    (",a,b\na,9,1\nb,3,7\n", "matrix"),
    ("from,to,probability\na,b,1\nb,a,0.5\nb,b,0.5\n", "matrix"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS)
def test_refuses_with_the_place(text, message):
    with pytest.raises(MarkovError, match=message):
        read(text)


def test_a_genome_on_one_long_line_is_still_fasta():
    data = read_sequences(b">chromosome\n" + b"ACGT" * 1_200_000)
    assert (sorted(data.states), len(data.codes)) == (list("ACGT"), 4_800_000)
