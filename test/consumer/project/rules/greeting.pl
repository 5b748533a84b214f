:- module(consumer_greeting, [greeting/1]).

greeting(hello).
