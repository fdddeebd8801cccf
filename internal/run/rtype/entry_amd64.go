package rtype

const stubSize = 13
